// Timelines of five-minute slots. Each is stacked by shares, and what was not watched stays hatched.

import {$, ask, attempt, colourOf, html, loadSettings, named, repeat, saved, svg, swatch} from './common.js';

const SLOT = 300, EMPTY = 'var(--empty)', ZONE = '#6b7fd7';
const form = $('keep-form'), fields = form.elements, said = form.querySelector('output');
let now = 0, days = [], chosen = 0;

export async function open() {
  await loadSettings(form);
  await refresh();
}

async function refresh() {
  ({now, days} = await ask('days'));
  draw();
}

function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function totals(day, kind) {
  const sums = new Map();
  for (const slot of Object.values(day.slots)) {
    for (const [name, seconds] of Object.entries(slot[kind])) sums.set(name, (sums.get(name) ?? 0) + seconds);
  }
  return [...sums].filter(([, seconds]) => seconds >= 1).sort((a, b) => b[1] - a[1]);
}

// `parts` gives a slot's colours and their seconds.
function bar(day, parts) {
  const box = (x, y, width, height, fill) => svg('rect', {x, y, width, height, fill});
  const boxes = Object.entries(day.slots).flatMap(([start, slot]) => {
    const all = parts(slot), sum = all.reduce((total, [, seconds]) => total + seconds, 0);
    let top = SLOT;
    return all.filter(([, seconds]) => seconds > 0).map(([colour, seconds]) => {
      const height = seconds / sum * Math.min(slot.watched * 1.01, SLOT);
      return box(start - day.start, top -= height, SLOT, height, colour);
    });
  });
  const toCome = now < day.end ? [box(now - day.start, 0, day.end - now, SLOT, 'var(--page)')] : [];
  return svg('svg', {viewBox: `0 0 ${day.end - day.start} ${SLOT}`, preserveAspectRatio: 'none'}, ...toCome, ...boxes);
}

const postureBar = day => bar(day, slot => [
  ...Object.entries(slot.postures).sort().map(([label, seconds]) => [colourOf(label), seconds]), [EMPTY, slot.empty],
]);
const zoneBar = (day, name) => bar(day, slot => {
  const seconds = Math.min(new Map(Object.entries(slot.zones)).get(name) ?? 0, slot.watched);
  return [[ZONE, seconds], [EMPTY, slot.watched - seconds]];
});
const hours = () => html('div', {className: 'hours'}, ...['0:00', '6:00', '12:00', '18:00', '24:00'].map(text => html('span', {}, text)));
const nameOf = (index, format) => index ? new Date(`${days[index].date}T12:00`).toLocaleDateString([], format) : 'Today';

function draw() {
  const day = days[chosen], postures = totals(day, 'postures'), zones = totals(day, 'zones');
  const sum = key => Object.values(day.slots).reduce((total, slot) => total + slot[key], 0);
  const tile = (mark, name, seconds) => html('div', {}, html('small', {}, mark, name), duration(seconds));
  const gap = () => html('i', {className: 'gap'});
  $('day-title').textContent = nameOf(chosen, {dateStyle: 'full'});
  $('totals').replaceChildren(
    ...postures.map(([label, seconds]) => tile(swatch(colourOf(label)), named(label), seconds)),
    ...zones.map(([name, seconds]) => tile(swatch(ZONE), name, seconds)),
    tile(swatch(EMPTY), 'Nobody in view', sum('empty')),
    tile(gap(), 'Not watched', Math.max(Math.min(now, day.end) - day.start - sum('watched'), 0)));
  $('timeline').replaceChildren('Posture', postureBar(day), ...zones.flatMap(([name]) => [name, zoneBar(day, name)]), hours());
  $('week').replaceChildren(...days.flatMap((each, index) => {
    const onclick = () => {
      chosen = index;
      draw();
    };
    const name = nameOf(index, {weekday: 'short', day: 'numeric'});
    return [html('button', {onclick, ariaCurrent: index === chosen ? 'true' : null}, name), postureBar(each)];
  }), hours());
}

form.onsubmit = event => {
  event.preventDefault();
  const values = {clips: fields.clips.checked, history: fields.history.checked, keep_days: Number(fields.keep_days.value)};
  attempt(said, async () => saved(await ask('keeping', values)));
};
for (const button of form.querySelectorAll('[data-erase]')) {
  button.onclick = () => confirm(`${button.textContent}? This cannot be undone.`) && attempt(said, async () => {
    await ask('erase', {what: button.dataset.erase});
    await refresh();
    return 'deleted';
  });
}
repeat(10000, async () => form.offsetParent && refresh());
