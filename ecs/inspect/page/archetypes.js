import { $, bytes, h, pager, setText, sync, whole } from './dom.js';
import { choose, follow, get } from './api.js';

const showPage = pager($('archetype-pager'), 500, (offset, correction) => choose({ offset }, correction));

follow('archetypes', 500, at => get('archetypes', { offset: at.offset ?? 0 }), ({ total, archetypes }, at) => {
  showPage(Number(at.offset ?? 0), total);
  archetypes.sort((a, b) => b.bytes - a.bytes);
  sync($('archetype-rows'), archetypes, a => JSON.stringify([a.components, a.spares]), row);
});

function row({ components, spares, rowBytes }) {
  const chips = [...components.map(name => h('span.chip', {}, name)), ...spares.map(name => h('span.chip.spare', { title: 'A spare' }, name))];
  const bar = h('i'), rows = h('td.number'), capacity = h('td.number.wide'), memory = h('td.number');
  return {
    el: h('tr', {}, h('td', {}, h('div.chips', {}, ...(chips.length ? chips : ['no components']))),
      h('td.share', {}, h('div', {}, h('div.bar', {}, bar))), rows, capacity, h('td.number.wide', {}, bytes(rowBytes)), memory),
    update(a) {
      bar.style.width = `${100 * a.rows / a.capacity || 0}%`;
      setText(rows, whole(a.rows));
      setText(capacity, whole(a.capacity));
      setText(memory, bytes(a.bytes));
    },
  };
}
