// Building and updating the page. Whatever comes from the game goes in as text nodes.

export const $ = id => document.getElementById(id);

// h makes an element from "tag.class.class", its properties and its children.
export function h(spec, properties = {}, ...children) {
  const [tag, ...classes] = spec.split('.');
  const el = Object.assign(document.createElement(tag), properties);
  el.classList.add(...classes);
  el.append(...children);
  return el;
}

// setText leaves an unchanged text alone, so that a selection in it survives.
export function setText(el, text) {
  if (el.textContent !== text) el.textContent = text;
}

const made = new WeakMap();

// sync makes parent's children match items. make(item) returns {el, update}, and is
// called only for a new key, so focus and half-typed text outlast a refresh.
export function sync(parent, items, keyOf, make) {
  const before = made.get(parent) ?? new Map(), now = new Map();
  for (const [i, item] of items.entries()) {
    let key = String(keyOf(item, i));
    if (now.has(key)) key += `\0${i}`;
    now.set(key, before.get(key) ?? make(item));
    now.get(key).update?.(item, i);
  }
  for (const [key, { el }] of before) if (!now.has(key)) el.remove();
  let next = parent.firstChild;
  for (const { el } of now.values()) {
    if (el === next) next = el.nextSibling;
    else parent.insertBefore(el, next);
  }
  made.set(parent, now);
  parent.classList.add('loaded');
}

// only shows one thing in parent, and makes it anew when its key changes.
export const only = (parent, key, make, item) => sync(parent, [item], () => key, make);

// message shows a sentence in place of a detail. A narrow page needs a way back to the list.
export function message(parent, text, back) {
  only(parent, `\0${text}${back}`, () => ({ el: h('div', {}, back ? h('a.back', { href: back }, '‹ Back') : '', h('p.card.empty', {}, text)) }));
}

let toastTimer;

export function toast(text, failed = false) {
  $('toast').replaceChildren(h(failed ? 'p.failed' : 'p', {}, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $('toast').replaceChildren(), failed ? 10000 : 3000);
}

// pager fills el with a count and the buttons for pages of a size, and returns its update.
// goTo takes an offset, and whether that corrects one that is past the end.
export function pager(el, size, goTo) {
  const label = h('span');
  let offset = 0, last = 0;
  const buttons = [['«', 'First page', () => 0], ['‹', 'Previous page', () => offset - size], ['›', 'Next page', () => offset + size], ['»', 'Last page', () => last]]
    .map(([text, title, to]) => h('button', { title, ariaLabel: title, onclick: () => goTo(Math.max(0, Math.min(last, to()))) }, text));
  el.append(label, ...buttons);
  return (at, total) => {
    [offset, last] = [at, Math.max(0, Math.ceil(total / size) - 1) * size];
    if (offset > last) return goTo(last, true);
    setText(label, total ? `${whole(offset + 1)}–${whole(Math.min(total, offset + size))} of ${whole(total)}` : 'None');
    buttons.forEach((b, i) => { b.ariaDisabled = i < 2 ? offset === 0 : offset === last; });
  };
}

export const whole = n => Math.round(n).toLocaleString('en');

function scaled(n, factor, units) {
  let i = 0;
  for (; n >= 999.5 && i < units.length - 1; i++) n /= factor;
  return `${Number(n.toPrecision(3))} ${units[i]}`;
}

export const bytes = n => scaled(n, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
export const duration = seconds => scaled(Math.round(seconds * 1e9), 1000, ['ns', 'µs', 'ms', 's']);
