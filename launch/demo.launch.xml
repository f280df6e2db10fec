<?xml version="1.0"?>
<launch>
  <arg name="recording" default="$(find-pkg-share posture_descriptor)/resource/demo_room.npz" description="Played in a loop. The default is a simulated person in a room."/>
  <arg name="segmented" default="false" description="true if the depth holds one person and nothing else."/>
  <arg name="namespace" default="posture_demo" description="Keeps the demo away from real alarms."/>
  <arg name="viewer" default="false" description="Also publish overlay and markers."/>

  <include file="$(dirname)/posture.launch.xml">
    <arg name="keep_state" value="false"/>
  </include>
  <node pkg="posture_descriptor" exec="player_node" namespace="$(var namespace)" output="screen">
    <param name="recording" value="$(var recording)" type="str"/>
    <param name="loop" value="true"/>
  </node>
</launch>
