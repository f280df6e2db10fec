# For smart_home.launch.xml and `posture-descriptor watch`, at the defaults. The set-up page saves
# to a copy: the one given as config:=FILE or --config FILE, or else home.yaml in the state folder.
# Any parameter of posture.yaml may be added. An empty list is written [''].
/**:
  ros__parameters:

    # ---- mqtt_node: the broker ----

    # Host name or address of the MQTT broker.
    broker: 'localhost'

    # The broker's port. 0: 1883, or 8883 with TLS. From 0 to 65535.
    port: 0

    # User name at the broker. Empty: none.
    username: ''

    # File that holds the password. Empty: the variable POSTURE_MQTT_PASSWORD, if set.
    password_file: ''

    # Encrypt, and verify the broker. Also on with ca_file or with port 8883.
    tls: false

    # Certificate that signed the broker's. Empty: the system's.
    ca_file: ''

    # ---- mqtt_node: the device ----

    # Name in Home Assistant, different for each camera. Empty: the namespace, or Room.
    device_name: ''

    # Start of this device's MQTT topics.
    topic_prefix: 'posture'

    # Home Assistant's discovery prefix.
    discovery_prefix: 'homeassistant'

    # Events that turn the alarm on: fall, on_floor or both.
    alarm_on: ['fall', 'on_floor']

    # Seconds without a usable frame after which the room is unavailable. From 0.1 to 3600.
    unavailable_after: 3.0

    # Where alarms, open incidents and who was where are kept across restarts.
    state_folder: '~/.local/state/posture_descriptor'

    # Send Home Assistant a depth picture of each alarm.
    snapshot: false

    # ---- mqtt_node: the set-up page ----

    # Serve the set-up page.
    page: true

    # The page's port. 0: any that is free. From 0 to 65535.
    page_port: 8135

    # Open the page to the network, behind a secret that is made for it.
    page_network: false

    # Keep a depth clip of each alarm.
    clips: true

    # Keep the time spent in each posture and zone.
    history: true

    # Days after which clips and history are deleted. From 1 to 366.
    keep_days: 30

    # Past this, the oldest clips are deleted. From 20 to 100000.
    clips_megabytes: 200

    # ---- classifier_node ----

    # Seconds on the floor that raise on_floor; four times that for sitting or kneeling down.
    # From 0 to 86400.
    on_floor_after: 30.0

    # Areas of the floor, each as a name and corners in metres. x is forward from the point
    # under the camera, and y is to its left. For example:
    #   ['Bed: (2, 0.5) (4, 0.5) (4, 2) (2, 2)', 'Door: (1, -2) (2, -2) (2, -1) (1, -1)']
    zones: ['']

    # Names of zones in which nobody is reported.
    ignored_zones: ['']

    # Names of zones in which lying is normal, and raises neither fall nor on_floor.
    resting_zones: ['']

    # ---- descriptor_node ----

    # Metres above the floor. 0: find the floor. From 0 to 10.
    # Falls cannot be judged until the floor is seen or this is set.
    camera_height: 0.0

    # Degrees below level, used with camera_height. From -90 to 90.
    camera_pitch: 0.0
