blueprint:
  name: Fall alarm
  description: >-
    Notifies a phone of a fall, with a button that acknowledges the alarm. It notifies again for each
    further cause, and after a restart, until someone acknowledges.
  domain: automation
  homeassistant:
    min_version: 2024.11.0
  input:
    alarm:
      name: Fall alarm
      selector:
        entity:
          filter: {integration: mqtt, domain: binary_sensor, device_class: safety}
    acknowledge:
      name: Its Acknowledge button
      selector:
        entity:
          filter: {integration: mqtt, domain: button}
    notify:
      name: Notify action
      description: Your phone's action from the Companion app, such as notify.mobile_app_my_phone.
      selector:
        text:

trigger_variables:
  alarm: !input alarm

triggers:
  # The alarm and not the event, which Home Assistant misses while it is down.
  - trigger: state
    entity_id: !input alarm
  - trigger: homeassistant
    event: start
  - trigger: event
    event_type: mobile_app_notification_action
    event_data:
      action: "ACKNOWLEDGE_{{ alarm }}"
    id: acknowledged

actions:
  - choose:
      - conditions:
          - condition: trigger
            id: acknowledged
        sequence:
          - action: button.press
            target:
              entity_id: !input acknowledge
      - conditions:
          - condition: state
            entity_id: !input alarm
            state: "on"
        sequence:
          - action: !input notify
            data:
              title: "{{ state_attr(alarm, 'friendly_name') }}"
              message: Someone may have fallen.
              data:
                tag: "{{ alarm }}"
                priority: high
                ttl: 0
                push:
                  interruption-level: time-sensitive
                actions:
                  - action: "ACKNOWLEDGE_{{ alarm }}"
                    title: Acknowledge
mode: queued
