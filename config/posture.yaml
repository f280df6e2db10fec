# Every parameter of descriptor_node and classifier_node, at its default. Copy this file and pass
# it as config:=FILE, or to a command as --config FILE. An empty list is written [''].
/**:
  ros__parameters:

    # ---- Both nodes ----

    # Posture model file, which also sets the grid. Empty: the shipped one.
    model: ''

    # Configure and activate at once, with no lifecycle manager.
    autostart: true

    # Save incidents, the floor and who is where, and take them up after a restart.
    keep_state: true

    # Where alarms, open incidents and who was where are kept across restarts.
    state_folder: '~/.local/state/posture_descriptor'

    # Publish TF frames for the floor and for each person.
    publish_tf: false

    # Publish REP-155 bodies under /humans, with a picture of each person.
    ros4hri: false

    # ---- descriptor_node: the camera ----

    # Frames that may wait. With more, all but the newest are dropped. From 1 to 1000.
    queue_size: 64

    # raw: K and D of camera_info. rectified: P. auto: P for topics named image_rect*.
    intrinsics: 'auto'

    # Metres in one step of a depth value. 0: a millimetre, or a metre if float. From 0 to 1.
    depth_unit: 0.0

    # Calibration YAML, for a first camera that sends no camera_info. Empty: the topic.
    camera_info_file: ''

    # The depth holds one person and nothing else.
    segmented: false

    # Turn off the motion gate, and measure each frame anew.
    every_frame: false

    # Metres above the floor. 0: find the floor. From 0 to 10.
    camera_height: 0.0

    # Degrees below level, used with camera_height. From -90 to 90.
    camera_pitch: 0.0

    # Degrees clockwise seen from behind, used with camera_height. From -180 to 180.
    camera_roll: 0.0

    # ---- descriptor_node: the robot ----

    # TF frame that lies on the floor with z up, such as base_footprint. Empty: none.
    base_frame: ''

    # TF frame to track and report in, such as odom. Empty: the camera frame.
    fixed_frame: ''

    # Depth topics of further cameras, whose poses come from TF.
    other_depth_topics: ['']

    # Take the people from the mask topic, and do not find them.
    use_mask: false

    # ---- descriptor_node: the grid ----

    # Horizontal slices of the cylinder. 0: the model's. From 0 to 64.
    sections: 0

    # Rings of the cylinder. 0: the model's. From 0 to 64.
    circles: 0

    # Wedges of the cylinder. 0: the model's. From 0 to 64.
    sectors: 0

    # ---- classifier_node ----

    # Action model file, to spot actions as events. Empty: none.
    action_model: ''

    # What a label needs to be given; below it, unknown. From 0 to 1.
    min_confidence: 0.5

    # Seconds over which labels are smoothed. From 0 to 10.
    steadying: 0.1

    # Seconds on the floor that raise on_floor; four times that for sitting or kneeling down.
    # From 0 to 86400.
    on_floor_after: 30.0

    # Areas of the floor, each as a name and corners in metres: 'bed: (1, 0) (3, 0) (3, 1)'.
    zones: ['']

    # Names of zones in which nobody is reported.
    ignored_zones: ['']

    # Names of zones in which lying is normal, and raises neither fall nor on_floor.
    resting_zones: ['']
