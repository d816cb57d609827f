// Talking to the game, and keeping the view's choices in the address.
import { h, toast } from './dom.js';

// session.world names the world on screen, so that nothing meant for it reaches the next.
export const session = { world: '', paused: false, clockAhead: 0 };

// patience is the seconds after which the game counts as stalled.
export const patience = 3;

async function request(name, query, options, seconds = 20) {
  // Not document.baseURI, which may hold a password, and fetch refuses those.
  const url = new URL(`api/${name}`, location.origin + location.pathname);
  url.search = new URLSearchParams(query);
  let response;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(seconds * 1000) });
  } catch ({ name: cause }) {
    if (cause === 'TimeoutError') throw Object.assign(new Error('The game has not answered, and will not begin on this later.'), { status: 503 });
    throw Object.assign(new Error('The game cannot be reached.'), { status: 0 });
  }
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const get = async (name, query = {}, seconds) => (await request(name, query, {}, seconds)).json();

export async function post(name, body = {}) {
  // A suspended game reads the request when it wakes, however long ago the page gave up.
  const deadline = Math.round(performance.now() + session.clockAhead + patience * 1000);
  const options = { method: 'POST', body: JSON.stringify(body) };
  const answer = await (await request(name, { world: session.world, deadline }, options, 2 * patience + 1)).json();
  refresh();
  return answer;
}

export async function download(name, file, query = {}) {
  const href = URL.createObjectURL(await (await request(name, query, {}, 60)).blob());
  h('a', { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  toast(`Downloaded ${file}.`);
}

// reporting makes a handler that shows its failure.
export const reporting = action => () => action().catch(error => toast(error.message, true));

export function route() {
  const [view, query] = location.hash.slice(1).split('?');
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || 'pools' };
}

export function link({ view, ...choices }) {
  const query = String(new URLSearchParams(Object.entries(choices).filter(([, value]) => value)));
  return `#${view}${query && '?'}${query}`;
}

// choose leaves a correction out of the history, or Back would only lead to it again.
export function choose(changes, correction = false) {
  location[correction ? 'replace' : 'assign'](link({ ...route(), ...changes }));
}

export const entityLink = id => link({ ...(route().view === 'entities' ? route() : {}), view: 'entities', id });

const wakers = new Set();

export const refresh = () => wakers.forEach(wake => wake());

// repeat calls update at an interval, and at once after a change, but never twice at a
// time, and not while the page is hidden.
export async function repeat(milliseconds, update) {
  for (;;) {
    const { promise: woken, resolve: wake } = Promise.withResolvers();
    wakers.add(wake);
    if (!document.hidden) await update().catch(reportError);
    setTimeout(wake, milliseconds);
    await woken;
    wakers.delete(wake);
  }
}

// follow keeps part of a view up to date. Trouble with the connection is left to the
// banner, and refused hears of a request that the game has turned down.
export function follow(view, milliseconds, load, show, refused = () => {}) {
  repeat(milliseconds, async () => {
    const at = route(), hash = location.hash, { world } = session;
    if (at.view !== view || !world) return;
    let answer, error;
    try {
      answer = await load(at);
    } catch (e) {
      error = e;
    }
    if (hash !== location.hash || world !== session.world) return;
    if (!error) show(answer, at);
    else if ([400, 404, 500].includes(error.status)) refused(error, at);
  });
}
