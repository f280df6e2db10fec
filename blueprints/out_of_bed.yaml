blueprint:
  name: Out of bed at night
  description: Notifies a phone when someone leaves the bed at night and does not come back.
  domain: automation
  homeassistant:
    min_version: 2024.11.0
  input:
    bed:
      name: The bed zone's occupancy
      selector:
        entity:
          filter: {integration: mqtt, domain: binary_sensor, device_class: occupancy}
    night_starts:
      name: The night starts
      default: "22:00:00"
      selector:
        time:
    night_ends:
      name: The night ends
      default: "06:00:00"
      selector:
        time:
    patience:
      name: Time to come back
      default: {minutes: 20}
      selector:
        duration:
    notify:
      name: Notify action
      description: Your phone's action from the Companion app, such as notify.mobile_app_my_phone.
      selector:
        text:

variables:
  bed: !input bed

triggers:
  - trigger: state
    entity_id: !input bed
    from: "on"
    to: ["off", unavailable]

conditions:
  - condition: time
    after: !input night_starts
    before: !input night_ends

actions:
  # Someone may leave while the camera is out for a moment, so that is waited out first.
  - wait_template: "{{ states(bed) in ('on', 'off') }}"
  - wait_template: "{{ is_state(bed, 'on') }}"
    timeout: !input patience
  - condition: template
    value_template: "{{ not wait.completed }}"
  - action: !input notify
    data:
      title: "{{ state_attr(bed, 'friendly_name') }}"
      message: Someone left the bed and has not come back.
      data:
        tag: "{{ bed }}"
        priority: high
        ttl: 0
        push:
          interruption-level: time-sensitive
mode: restart
