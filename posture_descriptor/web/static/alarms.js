// The banner, the list of alarms and the player of their clips.

import {$, ask, fill, html, repeat, showPicture} from './common.js';

const TITLES = {fall: 'Fall', on_floor: 'Someone on the floor'};
let ringing = [], alarms = [], chosen = null, playing = true, shown = '';

const isTest = alarm => alarm.id.startsWith('test-');
const titleOf = alarm => isTest(alarm) ? 'Test alarm' : TITLES[alarm.event_type];
const timeOf = alarm => new Date(alarm.received).toLocaleString([], {month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit'})
  .replace(/\s(?=\D)/g, '\u00a0');  // keeps PM with its time
const current = () => alarms.find(alarm => alarm.id === chosen);

export function update(state) {
  ringing = state.alarms;
  $('ringing').hidden = !ringing.length;
  const last = ringing.findLast(alarm => !isTest(alarm)) ?? ringing.at(-1);
  const more = ringing.length > 1 ? `, ${ringing.length - 1} more` : '';
  if (last) fill($('ringing-text'), ringing, () => [titleOf(last), html('small', {}, timeOf(last) + more)]);
}

export async function open() {
  chosen = null;
  await refresh();
}

async function refresh() {
  alarms = await ask('alarms');
  if (!current()) choose(alarms[0]?.id);
  const alarm = current();
  fill($('alarm-rows'), [alarms, chosen], () => alarms.length ? alarms.map(row) : [html('li', {}, 'None so far')]);
  $('player').hidden = $('clip').hidden = !alarm?.times;
  $('no-clip').hidden = Boolean(alarm?.times);
  $('no-clip').textContent = !alarm ? 'Each alarm comes with a clip, from ten seconds before it to ten after'
    : alarm.recording ? 'The clip is still being recorded' : 'This alarm has no clip';
  if (alarm?.times) {
    $('scrub').max = alarm.times.length - 1;
    $('export').href = `api/clip?${new URLSearchParams({id: chosen})}`;
    $('export').download = `alarm-${alarm.received.slice(0, 19).replaceAll(':', '')}.npz`;
  }
}

function choose(id) {
  chosen = id;
  $('scrub').value = 0;
  play(true);
}

function play(on) {
  playing = on;
  $('play').textContent = on ? 'Pause' : 'Play';
}

function row(alarm) {
  const about = html('small', {}, [timeOf(alarm), ...alarm.zones, ...alarm.open ? [] : ['Acknowledged']].join(' · '));
  const review = () => {
    choose(alarm.id);
    scrollTo({top: 0, behavior: 'smooth'});
    refresh();
  };
  return html('li', {className: alarm.open ? 'bad' : ''},
    html('span', {}, titleOf(alarm), about),
    html('button', {onclick: review, ariaCurrent: alarm.id === chosen ? 'true' : null}, 'Clip'),
    ...alarm.open ? [html('button', {className: 'primary', onclick: () => acknowledge([alarm])}, 'Acknowledge')] : []);
}

// By id, so that an alarm which came since the page was drawn stays on.
async function acknowledge(seen) {
  await ask('acknowledge', {ids: seen.map(alarm => alarm.id)});
  await refresh();
}

$('acknowledge-all').onclick = () => acknowledge(ringing);
$('play').onclick = () => play(!playing);
$('scrub').oninput = () => play(false);
repeat(1500, async () => $('alarm-rows').offsetParent && refresh());
repeat(180, async () => {
  if (!$('player').offsetParent) return;
  const {times} = current(), picture = $('scrub').valueAsNumber;
  const path = `clip?${new URLSearchParams({id: chosen, picture})}`;
  if (path !== shown) await showPicture($('clip'), shown = path);
  $('clip-time').textContent = `${times[picture] < 0 ? '−' : '+'}${Math.abs(times[picture]).toFixed(1)} s`;
  if (playing) $('scrub').value = (picture + 1) % times.length;
});
