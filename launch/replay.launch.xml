<?xml version="1.0"?>
<launch>
  <arg name="bag" description="A ROS 2 bag."/>
  <arg name="depth_topic" default="" description="In the bag. Needed if it has several, or is a bare file."/>
  <arg name="camera_info_topic" default="" description="In the bag. Empty: the one beside the depth."/>
  <arg name="rate" default="1.0" description="Multiple of the recorded speed."/>
  <arg name="namespace" default="posture_replay" description="Keeps a recorded fall away from real alarms."/>
  <arg name="viewer" default="false" description="Also publish overlay and markers."/>

  <group>
    <set_env name="REPLAY_BAG" value="$(var bag)"/>
    <set_env name="REPLAY_NAMESPACE" value="$(var namespace)"/>
    <set_env name="REPLAY_DEPTH_TOPIC" value="$(var depth_topic)"/>
    <set_env name="REPLAY_INFO_TOPIC" value="$(var camera_info_topic)"/>
    <set_env name="REPLAY_RATE" value="$(var rate)"/>
    <let name="play_bag" value="$(exec-in-pkg play_bag posture_descriptor)"/>

    <set_remap from="/tf" to="tf"/>
    <set_remap from="/tf_static" to="tf_static"/>
    <include file="$(dirname)/posture.launch.xml">
      <arg name="depth_topic" value="$(command '&quot;$(var play_bag)&quot; topic' warn)"/>
      <arg name="camera_info_topic" value="depth/camera_info"/>
      <arg name="keep_state" value="false"/>
    </include>
    <executable name="play_bag" cmd="$(var play_bag)" output="screen"/>
  </group>
</launch>
