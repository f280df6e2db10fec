// The broker's details. The password is only ever sent, never received.

import {$, ask, attempt, loadSettings, saved, sentence} from './common.js';

const form = $('broker-form'), fields = form.elements, said = form.querySelector('output');
let connected = false;

export async function open() {
  const settings = await loadSettings(form);
  fields.password.placeholder = settings.username ? 'Unchanged' : '';
  $('file').textContent = settings.file;
}

export function update(state) {
  connected = state?.connected;
  $('connection').className = connected ? 'good' : 'warn';
  $('connection-title').textContent = connected ? 'Connected' : 'Not connected';
  $('connection-text').textContent = connected
    ? `In Home Assistant, this is the MQTT device ${state.name}.`
    : sentence(state?.broker_problem) || 'Until a broker is connected, alarms show only on this page.';
}

const entered = () => ({
  broker: fields.broker.value.trim(),
  port: Number(fields.port.value),
  username: fields.username.value.trim(),
  password: fields.password.value,
  tls: fields.tls.checked,
  snapshot: fields.snapshot.checked,
});

form.onsubmit = event => {
  event.preventDefault();
  attempt(said, async () => {
    const note = await ask('broker', entered());
    await open();
    return saved(note);
  });
};
$('broker-test').onclick = () => attempt(said, () => ask('broker/test', entered()));
$('test-alarm').onclick = () => attempt($('test-said'), async () => {
  await ask('test-alarm', {});
  return connected ? 'the alarm is on, until you acknowledge it' : 'the alarm is on, but only here: no broker is connected';
});
