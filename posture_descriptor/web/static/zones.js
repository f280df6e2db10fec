// Zones on the live picture. A corner is x, y and the height of what was touched, in metres.

import {$, ask, attempt, fill, html, named, saved, svg} from './common.js';

const NEAR = 0.1;  // metres in front of the camera, where outlines are cut off
const GRIP = 24;  // pixels
const drawing = $('drawing'), form = $('zone-form'), said = form.querySelector('output');
let zones = [], projection = null, draft = null, drag = null;
let placing = Promise.resolve();  // so that quick taps keep their order

export function update(state) {
  ({zones, projection} = state);
  $('zone-new').disabled = !projection;
  $('zone-new').textContent = projection ? 'Draw a zone' : 'Waiting to see the floor';
  fill($('zone-rows'), zones, () => zones.map(zone => {
    const who = zone.ignored ? [] : [zone.people ? named(zone.label) : 'Empty'];
    const about = html('small', {}, [named(zone.kind), ...who].join(' · '));
    const button = html('button', {ariaLabel: `Edit ${zone.name}`, onclick: () => edit(zone)}, 'Edit');
    return html('li', {}, html('span', {}, zone.name, about), button);
  }));
  draw();
}

export function edit(zone) {
  draft = zone && {oldName: zone.name, corners: zone.corners.map(([x, y]) => [x, y, 0])};
  form.hidden = !zone;
  $('zone-list').hidden = Boolean(zone);
  drawing.classList.toggle('editing', Boolean(zone));
  if (zone) {
    $('zone-title').textContent = zone.name ? 'Edit zone' : 'New zone';
    $('zone-delete').hidden = !zone.name;
    form.elements.name.value = zone.name ?? '';
    form.elements.kind.value = zone.kind;
    said.value = $('zone-list-said').value = '';
  }
  draw();
}

const seen = ([x, y, z = 0]) => projection.map(([a, b, c, d]) => a * x + b * y + c * z + d);
const inPixels = ([u, v, w]) => [u / w * drawing.clientWidth, v / w * drawing.clientHeight];

const shortened = name => [...name].length > 20 ? `${[...name].slice(0, 19).join('')}…` : name;

function outline(corners) {
  const points = corners.map(([x, y]) => seen([x, y]));
  return points.flatMap((point, index) => {
    const next = points[(index + 1) % points.length], share = (NEAR - point[2]) / (next[2] - point[2]);
    const cut = point.map((value, axis) => value + share * (next[axis] - value));
    return [...point[2] > NEAR ? [point] : [], ...share > 0 && share < 1 ? [cut] : []];
  }).map(inPixels);
}

function draw() {
  const shapes = [];
  for (const zone of projection ? zones : []) {
    const points = outline(zone.corners);
    if (zone.name === draft?.oldName || !points.length) continue;
    const [x, y] = [0, 1].map(axis => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
    shapes.push(svg('polygon', {points, class: zone.kind}), svg('text', {x, y}, shortened(zone.name)));
  }
  if (draft && projection) {
    shapes.push(svg('polygon', {points: outline(draft.corners), class: 'draft'}));
    for (const [x, y, z] of draft.corners.filter(corner => seen(corner)[2] > NEAR)) {
      const [x1, y1] = inPixels(seen([x, y, z])), [x2, y2] = inPixels(seen([x, y]));
      shapes.push(svg('line', {x1, y1, x2, y2}), svg('circle', {cx: x1, cy: y1, r: 8}));
    }
  }
  drawing.replaceChildren(...shapes);
}

function pointer(event) {
  const box = drawing.getBoundingClientRect(), within = share => Math.min(Math.max(share, 0), 1);
  return {u: within((event.clientX - box.x) / box.width), v: within((event.clientY - box.y) / box.height)};
}

const pixelsApart = ({u, v}, [x, y]) => Math.hypot(u * drawing.clientWidth - x, v * drawing.clientHeight - y);

// Where the pointer meets the level plane at height z. Null beyond the horizon.
function atHeight({u, v}, z) {
  const [[a, b, c, d], [e, f, g, h]] = [u, v].map((share, row) => projection[row].map((value, column) => value - share * projection[2][column]));
  const p = -c * z - d, q = -g * z - h, place = [(p * f - b * q) / (a * f - b * e), (a * q - p * e) / (a * f - b * e), z];
  return seen(place)[2] > NEAR && seen(place)[2] < 15 ? place : null;
}

drawing.onpointerdown = event => {
  if (!draft || !projection) return;
  const start = pointer(event), distances = draft.corners.map(corner => pixelsApart(start, inPixels(seen(corner))));
  const corner = Math.min(...distances) < GRIP ? distances.indexOf(Math.min(...distances)) : null;
  drag = {start, corner, whole: event.target.classList.contains('draft'), before: [...draft.corners], moved: false};
  drawing.setPointerCapture(event.pointerId);
};

drawing.onpointermove = event => {
  if (!drag) return;
  const here = pointer(event);
  drag.moved ||= pixelsApart(here, inPixels([drag.start.u, drag.start.v, 1])) > 6;
  if (drag.moved && drag.corner !== null) {
    draft.corners[drag.corner] = atHeight(here, drag.before[drag.corner][2]) ?? draft.corners[drag.corner];
  } else if (drag.moved && drag.whole) {
    const from = atHeight(drag.start, 0), to = atHeight(here, 0);
    if (from && to) draft.corners = drag.before.map(corner => corner.map((value, axis) => value + to[axis] - from[axis]));
  }
  draw();
};

drawing.onpointerup = event => {
  if (drag && drag.moved === (drag.corner !== null)) {  // a corner was dragged, or a free place tapped
    const {corner} = drag, {corners} = draft, here = pointer(event);
    placing = placing.then(() => ask('place', here)).then(place => {
      corners[corner ?? corners.length] = place;
      said.value = '';
      draw();
    }, error => attempt(said, () => Promise.reject(error)));
  }
  drag = null;
};
drawing.onpointercancel = () => drag = null;

const send = zone => attempt(said, async () => {
  await placing;
  const note = await ask('zone', {old_name: draft.oldName ?? null, zone: zone && {...zone, corners: draft.corners.map(([x, y]) => [x, y])}});
  update(await ask('state'));
  edit(null);
  attempt($('zone-list-said'), () => saved(note));
});

form.onsubmit = event => {
  event.preventDefault();
  send({name: form.elements.name.value, kind: form.elements.kind.value});
};
$('zone-new').onclick = () => edit({kind: 'ordinary', corners: []});
$('zone-cancel').onclick = () => edit(null);
$('zone-delete').onclick = () => confirm(`Delete the zone ${draft.oldName}?`) && send(null);
$('zone-undo').onclick = () => {
  draft.corners.pop();
  draw();
};
addEventListener('resize', draw);
