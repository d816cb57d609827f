// A component or resource as a tree of fields, which stay live except while being typed in.
import { h, setText, sync, toast, whole } from './dom.js';
import { entityLink, post } from './api.js';

const isGroup = node => ['struct', 'list', 'map'].includes(node.kind);
const keyOf = node => JSON.stringify([node.id, node.name, node.type, node.kind, node.editable]);

// showValues shows whole values in parent. entity is left out for resources.
export function showValues(parent, nodes, entity) {
  sync(parent, nodes, keyOf, node => {
    const place = { entity, type: node.id, path: [] };
    if (isGroup(node)) return group(node, place, 'details.card.value');
    const field = leaf(node, place);
    return { ...field, el: h('div.card.value.bare', {}, field.el) };
  });
}

function group(node, place, spec = 'details.group') {
  const text = h('span.note'), fields = h('div.fields'), more = h('p.note.more');
  const open = place.path.length === 0 || node.kind === 'struct' && place.path.length === 1;
  return {
    el: h(spec, { open }, h('summary', { title: node.type }, h('span.name', {}, node.name), text), fields, more),
    update(now) {
      const parts = now.fields ?? [];
      setText(text, brief(now) || (now.more ? '' : 'no fields'));
      text.classList.toggle('brief', now.kind === 'struct' && parts.length > 0);
      setText(more, now.more ? `${whole(now.more)} ${parts.length ? 'more ' : ''}not shown` : '');
      sync(fields, parts, keyOf, part => (isGroup(part) ? group : leaf)(part, { ...place, path: [...place.path, part.name] }));
    },
  };
}

function leaf(node, place) {
  const error = h('p.error', { role: 'alert' }), note = h('span.note');
  const apply = async value => {
    try {
      const { text } = await post('edit', { ...place, value });
      setText(error, '');
      return text;
    } catch (failure) {
      if (error.isConnected) setText(error, failure.message);
      else toast(failure.message, true);
    }
  };
  const control = !node.editable ? fixed(node) : node.kind === 'bool' ? checkbox(apply) : textBox(node, apply, () => setText(error, ''));
  const swatch = h('i.swatch', { hidden: node.kind !== 'colour' }), open = h('a.open', { hidden: true }, 'open');
  return {
    el: h('div.field', {}, h('label', { title: node.type }, h('span.name', {}, node.name), control.el), swatch, note, open, error),
    update(now) {
      control.update(now);
      setText(note, now.note ?? '');
      if (now.kind === 'colour') swatch.style.color = now.text;
      if (now.kind === 'entity') Object.assign(open, { hidden: !now.text || now.note === 'dead', href: entityLink(now.text), ariaLabel: `Open ${now.text}` });
    },
  };
}

function fixed({ kind }) {
  const el = h(kind === 'other' ? 'span.fixed.note' : 'span.fixed');
  return { el, update: ({ text }) => setText(el, text || (kind === 'string' ? '""' : 'none')) };
}

function checkbox(apply) {
  let sending = false;
  const el = h('input', {
    type: 'checkbox',
    async onchange() {
      sending = true;
      await apply(el.checked);
      sending = false;
    },
  });
  return { el, update({ text }) { if (!sending) el.checked = text === 'true'; } };
}

let lists = 0;

function textBox(node, apply, giveUp) {
  // It keeps still while it has the focus, so that a selection lasts, unless it has just been released.
  let latest = '', released = false;
  const input = h('input', { type: 'text', autocomplete: 'off', spellcheck: false, enterKeyHint: 'done', placeholder: node.kind === 'string' ? '' : 'none' });
  const release = text => {
    released = true;
    input.classList.remove('typed');
    input.value = text;
  };
  const abandon = () => {
    release(latest);
    giveUp();
  };
  input.onblur = () => {
    if (input !== document.activeElement) abandon(); // or else it is the window that has lost the focus
  };
  input.onfocus = input.onpointerdown = () => { released = false; };
  input.oninput = () => input.classList.add('typed');
  input.onkeydown = async ({ key, isComposing }) => {
    released = false;
    if (key === 'Escape') {
      abandon();
    } else if (key === 'Enter' && !isComposing) {
      const sent = input.value, text = await apply(sent);
      if (text !== undefined && input.value === sent) release(text);
    }
  };
  const el = h('span.box', {}, input), choices = h('datalist', { id: `choices-${lists++}` });
  if (node.choices) {
    input.setAttribute('list', choices.id);
    el.append(choices);
  }
  return {
    el,
    update(now) {
      latest = now.text;
      const held = input.classList.contains('typed') || input === document.activeElement && !released;
      if (!held && input.value !== latest) input.value = latest;
      sync(choices, now.choices ?? [], name => name, value => ({ el: h('option', { value }) }));
    },
  };
}

// brief returns a value, or the start of it, on one line.
export function brief({ kind, text, fields }) {
  const line = kind === 'struct' && fields ? fields.map(f => `${f.name}: ${f.text || '…'}`).join(', ') : text;
  return line.length > 48 ? `${line.slice(0, 47)}…` : line;
}
