<?xml version="1.0"?>
<launch>
  <arg name="bag" description="A ROS 2 bag."/>
  <arg name="depth_topic" default="" description="In the bag. Needed if it has several, or is a bare file."/>
  <arg name="camera_info_topic" default="" description="In the bag. Empty: the one beside the depth."/>
  <arg name="rate" default="1.0" description="Multiple of the recorded speed."/>
  <arg name="namespace" default="posture_replay" description="Keeps a recorded fall away from real alarms."/>
  <arg name="viewer" default="false" description="Also publish overlay and markers."/>

  <executable name="play_bag" output="screen" cmd="$(exec-in-pkg play_bag posture_descriptor) --bag=$(var bag) --namespace=$(var namespace) --depth-topic=$(var depth_topic) --info-topic=$(var camera_info_topic) --rate=$(var rate)"/>
  <group>
    <set_remap from="/tf" to="tf"/>
    <set_remap from="/tf_static" to="tf_static"/>
    <include file="$(dirname)/posture.launch.xml">
      <arg name="depth_topic" value="depth/image"/>
      <arg name="camera_info_topic" value="depth/camera_info"/>
    </include>
  </group>
</launch>
