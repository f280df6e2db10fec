name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - {image: 'debian:12', ros: jazzy}
          - {image: 'debian:13', ros: kilted}
    container:
      image: ${{ matrix.image }}
      options: --shm-size 1g
    env:
      ROS: ${{ matrix.ros }}
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  # As on a robot: ROS and every library from apt. Also runs the tests that the wheels skip.
  ros:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        release: [humble, jazzy, lyrical]
    container:
      image: ros:${{ matrix.release }}
      options: --shm-size 1g
    defaults:
      run:
        shell: bash
    env:
      DEBIAN_FRONTEND: noninteractive
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/posture_descriptor
      - name: Install and build as the README says
        run: |
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          apt-get update
          rosdep update --rosdistro "$ROS_DISTRO"
          rosdep install --from-paths src --ignore-src -y
          colcon build
      - name: Label a room with only what rosdep brought
        run: |
          source install/setup.bash
          python3 -c 'from posture_descriptor import Describer, msg'
          posture-descriptor run src/posture_descriptor/resource/demo_room.npz --out room.jsonl
          grep -q '"type": "fall"' room.jsonl
      - name: Test
        run: |
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          apt-get install -y mosquitto openssl python3-venv
          python3 -c 'import ros2launch, sensor_msgs_py, tf2_ros'  # or their tests would skip
          make -C src/posture_descriptor test
