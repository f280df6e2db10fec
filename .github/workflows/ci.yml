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
