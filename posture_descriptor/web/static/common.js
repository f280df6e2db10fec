// What the views share. Text only ever enters the page as text nodes.

export const $ = id => document.getElementById(id);

// Those of the overlay.
const COLOURS = {
  standing: '#56b4e9', sitting: '#00be8c', lying: '#f06428', bending: '#f0e442',
  crouching: '#dc82be', hand_raised: '#f0aa1e', unknown: '#a58cff',
};
export const colourOf = label => Object.hasOwn(COLOURS, label) ? COLOURS[label] : '#8d99a6';
export const sentence = text => text && text[0].toUpperCase() + text.slice(1) + '.';
export const named = label => label[0].toUpperCase() + label.slice(1).replaceAll('_', ' ');

export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function swatch(colour) {
  const element = html('i');
  element.style.background = colour;
  return element;
}

// Only when the data has changed, or a button would be replaced under a finger.
export function fill(element, data, make) {
  const key = JSON.stringify(data);
  if (element.shown !== key) element.replaceChildren(...make());
  element.shown = key;
}

export async function request(path, body) {
  const post = {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)};
  const response = await fetch(`api/${path}`, {signal: AbortSignal.timeout(body ? 30000 : 8000), ...body && post});
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const ask = async (path, body) => (await request(path, body)).json();

// Shows how it went.
export async function attempt(output, work) {
  Object.assign(output, {className: '', value: 'One moment…'});
  try {
    Object.assign(output, {className: 'good', value: sentence(await work() ?? '')});
  } catch (error) {
    Object.assign(output, {className: 'bad', value: sentence(error.message)});
    output.scrollIntoView({block: 'nearest'});
  }
}

export const saved = note => note ? `saved, but ${note}` : 'saved';

// Never two at once, and not while nobody looks.
export async function repeat(milliseconds, work) {
  for (;;) {
    if (!document.hidden) await work().catch(() => {});
    await new Promise(resolve => setTimeout(resolve, milliseconds));
  }
}

export async function showPicture(image, path) {
  const old = image.src;
  image.src = URL.createObjectURL(await (await request(path)).blob());
  await image.decode().finally(() => URL.revokeObjectURL(old));
}

// As the fields' defaults, which leave alone whatever is typed before the answer comes.
export async function loadSettings(form) {
  form.reset();
  const settings = await ask('settings');
  for (const field of form.querySelectorAll('input')) {
    field[field.type === 'checkbox' ? 'defaultChecked' : 'defaultValue'] = settings[field.name] || '';
  }
  return settings;
}
