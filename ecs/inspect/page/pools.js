import { $, h, setText, sync, toast, whole } from './dom.js';
import { download, link, post, reporting } from './api.js';
import { chart } from './chart.js';

const series = [{ name: 'live', colour: 'var(--live)' }, { name: 'idle', colour: 'var(--idle)' }, { name: 'peak', colour: 'var(--peak)', line: true }];
const counts = ['hits', 'misses', 'evicted', 'rejected'];
const sizes = { warm: 'Warm', max: 'Max', maxIdle: 'Max idle' };
const policies = { Reject: 'rejects at max', EvictOldest: 'evicts the oldest at max', Grow: 'grows past max' };

export function showPools(pools, { world, tick }) {
  sync($('pool-cards'), pools.map(pool => ({ ...pool, tick })), pool => `${world} ${pool.name}`, card);
}

function card({ name, entities, editable, overflow }) {
  const figures = Object.fromEntries([...series.map(s => s.name), ...counts].map(key => [key, h('dd')]));
  const list = (spec, keys) => h(spec, {}, ...keys.map(key => h(`div.${key}`, {}, h('dt', {}, key), figures[key])));
  const graph = chart(`Live, idle and peak of ${name} over time`, whole, 1);
  const verdict = h('span.badge'), kind = h('p.kind'), reason = h('p.reason'), form = budgetForm(name, editable);
  const title = entities ? h('a', { href: link({ view: 'entities', pool: name }), title: 'List its entities' }, name) : name;
  return {
    el: h('article.card.pool', {},
      h('div.title', {}, h('h3', {}, title), verdict),
      kind, list('dl.legend', series.map(s => s.name)), graph.el, list('dl.counts', counts), reason, form.el),
    update(pool) {
      for (const [key, el] of Object.entries(figures)) setText(el, whole(pool[key]));
      for (const key of counts.slice(1)) figures[key].classList.toggle('warn', pool[key] > 0);
      graph.add(pool.tick, series.map(s => pool[s.name]), series);
      setText(kind, `${entities ? 'Entities' : 'Objects'} · ${pool.max ? policies[overflow] : 'grows as needed'}`);
      setText(verdict, pool.advice.verdict);
      verdict.dataset.verdict = pool.advice.verdict;
      setText(reason, pool.advice.reason);
      form.update(pool);
    },
  };
}

function budgetForm(name, editable) {
  const keys = Object.keys(sizes);
  const inputs = Object.fromEntries(keys.map(key => [key, h('input', { name: key, type: 'number', min: 0, required: true, title: key === 'warm' ? 'Made up front' : '0 is no limit' })]));
  const summary = h('summary'), error = h('p.error', { role: 'alert' });
  let latest, typed = false;
  const fill = from => keys.forEach(key => { if (inputs[key].value !== String(from[key])) inputs[key].value = from[key]; });
  const advise = h('button', { type: 'button', onclick() { typed = true; fill(latest.advice); inputs.warm.focus(); } }, 'Fill in the advice');
  const abandon = () => { typed = false; fill(latest); setText(error, ''); };
  const form = h('form.budget', {
    oninput() { typed = true; },
    onkeydown(event) { if (event.key === 'Escape') abandon(); },
    // Not every browser gives a button the focus, and a click on Apply must not count as leaving.
    onmousedown(event) { if (!event.target.matches('input')) event.preventDefault(); },
    async onsubmit(event) {
      event.preventDefault();
      try {
        await post('budget', { pool: name, ...Object.fromEntries(keys.map(key => [key, inputs[key].value])) });
        typed = false;
        setText(error, '');
        toast(`Changed the budget of ${name}.`);
      } catch (failure) {
        setText(error, failure.message);
      }
    },
  }, ...keys.map(key => h('label', {}, sizes[key], inputs[key])), h('div.row', {}, h('button.primary', {}, 'Apply'), advise), error);
  form.addEventListener('focusout', ({ target, relatedTarget }) => {
    if (!form.contains(relatedTarget) && target !== document.activeElement) abandon();
  });
  return {
    el: h('details', {}, summary, editable ? form : h('p.reason', {}, 'This pool’s budget is fixed.')),
    update(pool) {
      latest = pool;
      setText(summary, `Budget: warm ${whole(pool.warm)}, ${pool.max ? `max ${whole(pool.max)}` : 'no max'}`);
      if (!typed) fill(pool);
    },
  };
}

$('sizes').onclick = reporting(() => download('sizes', 'sizes.toml'));
