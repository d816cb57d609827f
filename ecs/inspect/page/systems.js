import { $, duration, h, only, setText, sync, whole } from './dom.js';
import { download, reporting } from './api.js';
import { chart } from './chart.js';

// The golden angle keeps neighbours apart, however many there are.
const colourOf = i => `oklch(0.72 0.13 ${180 + 137.5 * i})`;

let history = [];

// meansSince returns each system's time for one tick, since an earlier answer. That
// is unknown if the game is paused or has been rewound, and the last tick stands in.
function meansSince(before, { tick, systems }) {
  return systems.map((s, i) => tick > before.tick ? Math.max(0, s.total - before.systems[i].total) / (tick - before.tick) : s.last);
}

export function showSystems(now, { world, step }) {
  now.key = JSON.stringify([world, now.systems.map(s => s.name)]);
  const comparable = history.filter(before => before.key === now.key && before.tick < now.tick).slice(-8);
  history = [...comparable, now];
  const means = meansSince(history[0], now), sum = means.reduce((a, b) => a + b, 0);
  setText($('load'), `A tick takes ${duration(sum)}, which is ${(100 * sum / step).toFixed(1)}% of its step of ${duration(step)}.`);
  only($('tick-chart'), now.key, () => {
    const graph = chart('The time of each system in a tick, stacked', duration, 1e-6);
    return { el: graph.el, update: ({ tick, times, series }) => graph.add(tick, times, series) };
  }, { tick: now.tick, times: meansSince(comparable.at(-1) ?? now, now), series: means.map((_, i) => ({ colour: colourOf(i) })) });
  sync($('system-rows'), now.systems.map((s, i) => ({ ...s, mean: means[i], share: means[i] / sum || 0 })), (s, i) => `${i} ${s.name}`, row);
  sync($('reader-rows'), now.readers, (r, i) => `${i} ${r.event} ${r.name}`, readerRow);
}

function readerRow({ name, event }) {
  const unread = h('td.number'), missed = h('td.number');
  return {
    el: h('tr', {}, h('th', { scope: 'row' }, name), h('td', {}, event), unread, missed),
    update(reader) {
      setText(unread, whole(reader.unread));
      setText(missed, whole(reader.missed));
      missed.classList.toggle('warn', reader.missed > 0);
    },
  };
}

function row({ name }) {
  const dot = h('i.dot'), bar = h('i'), percent = h('span');
  const cells = { mean: h('td.number'), last: h('td.number'), total: h('td.number.wide') };
  const el = h('tr', {}, h('th', { scope: 'row' }, dot, name), h('td.share', {}, h('div', {}, h('div.bar', {}, bar), percent)), ...Object.values(cells));
  return {
    el,
    update(system, i) {
      dot.style.color = bar.style.color = colourOf(i);
      bar.style.width = `${100 * system.share}%`;
      setText(percent, `${Math.round(100 * system.share)}%`);
      for (const [key, cell] of Object.entries(cells)) setText(cell, duration(system[key]));
    },
  };
}

$('profile').onclick = reporting(async () => {
  const label = $('profile').textContent, seconds = $('seconds').value;
  Object.assign($('profile'), { disabled: true, textContent: `Recording for ${seconds} s…` });
  try {
    await download('profile', 'cpu.pprof', { seconds });
  } finally {
    Object.assign($('profile'), { disabled: false, textContent: label });
  }
});
