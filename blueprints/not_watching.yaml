blueprint:
  name: Falls are not being watched for
  description: >-
    Notifies a phone when fall detection has been away from watching, or unavailable, for some
    minutes, and again once it is back. Without this, a dead camera looks like a quiet room.
  domain: automation
  homeassistant:
    min_version: 2024.11.0
  input:
    fall_detection:
      name: Fall detection
      selector:
        entity:
          filter: {integration: mqtt, domain: sensor, device_class: enum}
    patience:
      name: For how long
      default: {minutes: 5}
      selector:
        duration:
    notify:
      name: Notify action
      description: Your phone's action from the Companion app, such as notify.mobile_app_my_phone.
      selector:
        text:

variables:
  sensor: !input fall_detection

triggers:
  - trigger: state
    entity_id: !input fall_detection
  # For trouble that began before Home Assistant or this automation did.
  - trigger: time_pattern
    minutes: "*"

conditions: "{{ not is_state(sensor, 'watching') }}"

# One wait for all kinds of trouble, so that a change from one to another does not start it again.
actions:
  - wait_template: "{{ is_state(sensor, 'watching') }}"
    timeout: !input patience
  - condition: template
    value_template: "{{ not wait.completed }}"
  - action: !input notify
    data:
      title: "{{ state_attr(sensor, 'friendly_name') or 'Fall detection' }}"
      message: >-
        Falls are not being watched for:
        {{ state_attr(sensor, 'advice') or 'check that its computer and the broker are running' }}.
      data:
        tag: "{{ sensor }}"
        priority: high
        ttl: 0
        push:
          interruption-level: time-sensitive
  - wait_template: "{{ is_state(sensor, 'watching') }}"
  - action: !input notify
    data:
      title: "{{ state_attr(sensor, 'friendly_name') }}"
      message: Watching for falls again.
      data:
        tag: "{{ sensor }}"
mode: single
max_exceeded: silent
