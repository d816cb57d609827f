// The header, the keys, and the refresh that feeds the graphs whichever view is open.
import { $, setText, sync, toast, whole } from './dom.js';
import { get, patience, post, refresh, repeat, reporting, route, session } from './api.js';
import { showPools } from './pools.js';
import { showSystems } from './systems.js';
import './entities.js';
import './archetypes.js';
import './resources.js';

const tabs = [...document.querySelectorAll('nav a')];

function showView() {
  const current = tabs.find(tab => tab.hash === `#${route().view}`);
  if (!current) return location.replace('#pools');
  if (!current.ariaCurrent) scrollTo(0, 0);
  for (const tab of tabs) {
    $(`${tab.hash.slice(1)}-view`).hidden = tab !== current;
    tab.ariaCurrent = tab === current ? 'page' : null;
  }
  refresh();
}

function showState(state, trouble = '') {
  setText($('state'), state);
  document.body.dataset.state = state.toLowerCase();
  setText($('trouble'), trouble);
  $('trouble').hidden = !trouble;
  $('pause').disabled = $('step').disabled = Boolean(trouble);
}

let ticks = [], commands = 0;

function showStatus(status) {
  if (session.world && session.world !== status.world) {
    // Handles and filters mean nothing in another world.
    location.replace(`#${route().view}`);
    for (const id of ['entity', 'resource', 'pool-cards']) sync($(id), []);
    toast('The game has restarted, or moved on to another world.');
    ticks = [];
  } else if (status.undone.count > session.undone?.count) {
    toast(status.undone.message, true);
  }
  if (session.world !== status.world) refresh();
  const now = performance.now();
  Object.assign(session, status, { clockAhead: status.clock - now });
  ticks = [...ticks.slice(-7), { now, tick: status.tick }];
  const [first] = ticks;
  setText($('rate'), now > first.now ? whole(Math.max(0, status.tick - first.tick) * 1000 / (now - first.now)) : '–');
  setText($('tick'), whole(status.tick));
  setText($('population'), whole(status.entities));
  setText($('pause'), status.paused ? 'Resume' : 'Pause');
  showState(status.paused ? 'Paused' : 'Running');
}

repeat(250, async () => {
  const before = commands;
  let status, pools, systems;
  try {
    [status, pools, systems] = await Promise.all(['status', 'pools', 'systems'].map(name => get(name, {}, patience)));
  } catch (error) {
    const state = { 0: 'Disconnected', 503: 'Stalled' }[error.status] ?? 'Failed';
    const reason = state === 'Stalled' ? 'The game is not calling Poll or Elapsed; it may be loading, stuck, suspended or at a breakpoint.' : error.message.replace(/\.?$/, '.');
    return showState(state, `${reason} What you see is out of date, and the page keeps trying.`);
  }
  if (commands !== before) return; // a pause or step has overtaken these answers
  showStatus(status);
  showPools(pools, status);
  showSystems(systems, status);
});

async function command(name) {
  showStatus(await post(name));
  commands++;
}

$('pause').onclick = reporting(() => command(session.paused ? 'resume' : 'pause'));
$('step').onclick = reporting(() => command('step'));

addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches('input:not([type=checkbox]), select')) return;
  ({ p: $('pause'), s: $('step') }[event.key.toLowerCase()] ?? tabs[event.key - 1])?.click();
});
addEventListener('hashchange', showView);
document.addEventListener('visibilitychange', refresh);
showView();
