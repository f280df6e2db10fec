// The tabs, the status and the live picture.

import {$, ask, colourOf, fill, html, named, repeat, sentence, showPicture, swatch} from './common.js';
import * as alarms from './alarms.js';
import * as connect from './connect.js';
import * as day from './day.js';
import * as zones from './zones.js';

const TITLES = {
  watching: 'Watching for falls',
  floor_unknown: 'The floor is not in view',
  blind: 'The camera sees nothing',
  no_data: 'No picture from the camera',
  blocked: 'The view is blocked',
  frozen: 'The picture is frozen',
  too_slow: 'The picture is too slow',
  misconfigured: 'The camera is set up wrongly',
  lost: 'No answer from the computer',
};
const LOST = {status: 'lost', advice: 'check that it is on, and that the program is running', people: []};
const OPENERS = {aim() {}, zones() {}, connect: connect.open, alarms: alarms.open, day: day.open};
let view;

function showView() {
  view = Object.hasOwn(OPENERS, location.hash.slice(1)) ? location.hash.slice(1) : 'aim';
  for (const part of document.querySelectorAll('[data-views]')) part.hidden = !part.dataset.views.includes(view);
  for (const tab of document.querySelectorAll('nav a')) tab.ariaCurrent = tab.hash === `#${view}` ? 'page' : null;
  zones.edit(null);
  OPENERS[view]();
}

function showStatus({status, advice, people, zones = []}) {
  const watching = status === 'watching', tone = watching ? 'good' : 'bad';
  $('pill').textContent = watching ? 'Watching' : 'Not watching';
  $('pill').className = `pill ${tone}`;
  $('status').className = tone;
  $('status-title').textContent = TITLES[status];
  const exempt = zones.filter(zone => zone.kind !== 'ordinary').map(zone => zone.name).join(', ');
  $('exempt-legend').hidden = !exempt;
  $('status-advice').textContent = sentence(advice)
    || `A fall on the green floor would raise the alarm now${exempt ? `, except in: ${exempt}` : ''}.`;
  $('no-picture').hidden = !['no_data', 'lost'].includes(status);
  $('no-picture').textContent = TITLES[status];
  const nobody = watching ? 'Nobody' : 'Not known';
  fill($('people'), [people, nobody], () => people.length ? people.map(personRow) : [html('li', {}, nobody)]);
}

function personRow({id, label, zones}) {
  const where = html('small', {}, [`Person ${id}`, ...zones].join(' · '));
  return html('li', {}, swatch(colourOf(label)), html('span', {}, named(label), where));
}

async function refresh() {
  const state = await ask('state').catch(() => null);
  showStatus(state ?? LOST);
  connect.update(state);
  if (!state) return;
  document.title = `${state.alarms.length ? 'Alarm: ' : ''}${state.name}`;
  $('name').textContent = state.name;
  const problems = [view === 'connect' ? '' : state.broker_problem, state.disk_problem].filter(Boolean);
  $('problems').hidden = !problems.length;
  $('problems').textContent = problems.map(sentence).join(' ');
  if (state.view) $('stage').style.aspectRatio = state.view.join(' / ');
  zones.update(state);
  alarms.update(state);
}

addEventListener('hashchange', showView);
showView();
repeat(400, refresh);
repeat(100, async () => {
  if ($('stage').offsetParent && $('no-picture').hidden) await showPicture($('live'), 'view');
});
