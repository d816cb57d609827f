// The chosen entity.
import { $, h, message, only, setText, sync, toast } from './dom.js';
import { choose, entityLink, follow, get, link, post, reporting, session } from './api.js';
import { split } from './split.js';
import { brief, showValues } from './values.js';

const keyOf = at => `${session.world} ${at.id}`;
let shown; // the key of the entity that was last seen alive
const showDetail = split($('entities-view'));

follow('entities', 200, at => at.id && get('entity', { id: at.id }), (entity, at) => showDetail(Boolean(entity), () => {
  shown = entity && keyOf(at);
  if (entity) only($('entity'), shown, view, entity);
  else message($('entity'), 'Choose an entity to see its components.');
}), (error, at) => showDetail(true, () => {
  if (error.status === 404 && shown === keyOf(at)) return only($('entity'), shown, view, null);
  shown = null;
  message($('entity'), error.status === 404 ? `${error.message}. Pause the game to catch one that lives briefly.` : error.message, link({ ...at, id: '' }));
}));

function view({ id, pool }) {
  scrollTo(0, 0);
  let enabled = true;
  const act = (label, action) => h('button', { onclick: reporting(action) }, label);
  const toggle = act('Disable', () => post(enabled ? 'disable' : 'enable', { entity: id }));
  const clone = act('Clone', async () => {
    const made = await post('clone', { entity: id });
    choose({ id: made.id });
    toast(`Cloned ${id} as ${made.id}.`);
  });
  const despawn = act('Despawn', () => post('despawn', { entity: id }));
  despawn.classList.add('danger');
  const back = h('a.back', {}, '‹ All entities'), badge = h('span.badge'), family = h('div.family'), values = h('div.values');
  const el = h('div', {}, back,
    h('div.card.subject', {}, h('div.title', {},
      h('h3', {}, h('span.id', {}, id), h('span.note', {}, pool ? `from ${pool}` : 'no pool'), badge), h('div.row', {}, toggle, clone, despawn)), family),
    values);
  return {
    el,
    // An entity that has died keeps its last values on screen.
    update(entity) {
      back.href = entityLink('');
      enabled = entity?.enabled;
      setText(badge, !entity ? 'despawned' : enabled ? '' : 'disabled');
      el.classList.toggle('dead', !entity);
      for (const control of el.querySelectorAll('button, input')) control.disabled = !entity;
      if (!entity) return;
      setText(toggle, enabled ? 'Disable' : 'Enable');
      const { parent, children, targets, sources } = entity;
      const lists = [['Parent', { list: parent ? [parent] : [] }], ['Children', children], ['Links to', targets], ['Linked from', sources]];
      sync(family, lists.filter(([, { list }]) => list.length), ([title]) => title, relatives);
      showValues(values, entity.components, id);
    },
  };
}

function relatives([title]) {
  const chips = h('div.chips'), more = h('span.note');
  return {
    el: h('div', {}, h('h4', {}, title), chips, more),
    update([, found]) {
      setText(more, found.more ? 'and more' : '');
      sync(chips, found.list, r => `${r.id} ${r.link?.id}`, ({ id, pool }) => {
        const note = h('span.note'), el = h('a.chip', {}, h('span.id', {}, id), note);
        return {
          el,
          update({ link: value }) {
            el.href = entityLink(id);
            setText(note, [pool, value?.name, value && brief(value)].filter(Boolean).join(' · '));
          },
        };
      });
    },
  };
}
