// The list of entities and its filters.
import { $, h, pager, setText, sync } from './dom.js';
import { choose, entityLink, follow, get, route, session } from './api.js';
import './entity.js';

const pageSize = 50, rows = $('entity-rows');
const showPage = pager($('entity-pager'), pageSize, (offset, correction) => choose({ offset }, correction));
const filterOf = ({ pool = '', component = '', offset = 0 }) => ({ pool, component, offset, limit: pageSize });

// Rows move as entities come and go, so they keep still while one is being picked.
let pointedAt = false, listed;
rows.onpointerenter = event => { pointedAt = event.pointerType === 'mouse'; };
rows.onpointerleave = () => { pointedAt = false; };

function showRows(entities, empty) {
  rows.dataset.empty = empty;
  sync(rows, entities, e => `${e.id} ${e.pool}`, ({ id, pool }) => {
    const components = h('span.note'), el = h('a', {}, h('b.id', {}, id), h('span.of', {}, pool || '–'), components);
    return {
      el,
      update(e) {
        Object.assign(el, { href: entityLink(id), ariaCurrent: id === route().id });
        el.classList.toggle('off', !e.enabled);
        setText(components, (e.enabled ? '' : 'disabled · ') + (e.components.join(', ') || 'no components'));
      },
    };
  });
}

follow('entities', 500, at => get('entities', filterOf(at)), ({ total, entities }, at) => {
  const key = JSON.stringify([session.world, filterOf(at)]), picking = pointedAt || rows.querySelector(':focus-visible');
  showPage(Number(at.offset ?? 0), total);
  if (listed?.key !== key) rows.scrollTop = 0;
  if (listed?.key !== key || !picking || session.paused || !listed.entities.length) listed = { key, entities };
  showRows(listed.entities, at.pool || at.component ? 'No entity passes these filters.' : 'This world has no entities.');
}, error => {
  showPage(0, 0);
  showRows([], error.message);
});

function showChoices(select, any, choices, chosen = '') {
  if (chosen && !choices.some(c => c.id === chosen)) choices.push({ id: chosen, name: chosen });
  sync(select, [{ id: '', name: any }, ...choices], c => c.id, c => ({ el: h('option', { value: c.id }, c.name) }));
  if (select.value !== chosen) select.value = chosen;
}

follow('entities', 2000, () => Promise.all([get('pools'), get('archetypes')]), ([pools, { types }], at) => {
  showChoices($('by-pool'), 'Any pool', pools.filter(p => p.entities).map(({ name }) => ({ id: name, name })), at.pool);
  showChoices($('by-component'), 'Any component', types.sort((a, b) => a.name.localeCompare(b.name)), at.component);
});

$('by-pool').onchange = event => choose({ pool: event.target.value, offset: 0 });
$('by-component').onchange = event => choose({ component: event.target.value, offset: 0 });
$('go-to').onkeydown = event => { if (event.key === 'Enter') choose({ id: event.target.value.trim() }); };
