import { $, h, message, only, sync } from './dom.js';
import { follow, get, link, route, session } from './api.js';
import { split } from './split.js';
import { showValues } from './values.js';

const showDetail = split($('resources-view'));

follow('resources', 1000, () => get('resources'), resources => {
  sync($('resource-rows'), resources, r => r.id, ({ id, name }) => {
    const el = h('a', { href: link({ view: 'resources', type: id }), title: id }, h('b', {}, name));
    return { el, update() { el.ariaCurrent = id === route().type; } };
  });
});

follow('resources', 250, at => at.type && get('resource', { type: at.type }), resource => showDetail(Boolean(resource), () => {
  if (!resource) return message($('resource'), 'Choose a resource to see its fields.');
  only($('resource'), session.world, () => {
    const values = h('div');
    return { el: h('div', {}, h('a.back', { href: '#resources' }, '‹ All resources'), values), update: node => showValues(values, [node]) };
  }, resource);
}), (error, at) => showDetail(true, () => message($('resource'), error.message, link({ ...at, type: '' }))));
