// A graph of the last minute or so that the game ran.
import { h, setText, sync, whole } from './dom.js';

const most = 240;

function svg(tag, attributes) {
  const el = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) el.setAttribute(name, value);
  return el;
}

// roundUp returns a round number that is no less than n.
function roundUp(n) {
  const unit = 10 ** Math.floor(Math.log10(n));
  return unit * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find(m => m * unit >= n * 0.9999);
}

function band({ colour, line }) {
  const el = svg('g', { class: line ? 'line' : 'band' }), area = svg('polygon', {}), edge = svg('polyline', {});
  el.style.color = colour;
  el.append(area, edge);
  return {
    el,
    update({ low, high }) {
      edge.setAttribute('points', high.join(' '));
      if (!line) area.setAttribute('points', [...high, ...low.reverse()].join(' '));
    },
  };
}

// chart stacks its series, except for those that are lines. Its top is at least floor.
export function chart(label, format, floor) {
  const plot = svg('svg', { viewBox: '0 0 1000 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': label });
  const top = h('span.top'), span = h('span.span');
  const el = h('div.chart', {}, plot, top, span);
  let samples = [];

  // add takes a value for each series, {colour, line}. It replaces those of that tick and
  // later ones, which a rewind has undone.
  function add(tick, values, series) {
    samples = samples.filter(s => s.tick < tick).slice(1 - most).concat({ tick, values });
    if (el.checkVisibility() || !el.isConnected) draw(series);
  }

  function draw(series) {
    let stack = samples.map(() => 0);
    const bands = series.map((s, i) => {
      const low = stack, high = samples.map((sample, j) => sample.values[i] + (s.line ? 0 : low[j]));
      if (!s.line) stack = high;
      return { ...s, low, high };
    });
    const ceiling = roundUp(Math.max(floor, ...bands.map(b => Math.max(...b.high))));
    const points = values => {
      const level = values.length > 1 ? values : [...values, ...values];
      return level.map((v, j) => `${(1000 * j / (level.length - 1)).toFixed(1)},${(100 - 100 * v / ceiling).toFixed(1)}`);
    };
    sync(plot, bands.map(b => ({ ...b, low: points(b.low), high: points(b.high) })).reverse(), (_, i) => i, band);
    setText(top, format(ceiling));
    setText(span, samples.length > 1 ? `ticks ${whole(samples[0].tick)} to ${whole(samples.at(-1).tick)}` : '');
  }

  return { el, add };
}
