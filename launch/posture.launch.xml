<?xml version="1.0"?>
<launch>
  <arg name="depth_topic" default="depth/image" description="Depth Image, its compressedDepth topic, or a PointCloud2."/>
  <arg name="camera_info_topic" default="depth/camera_info" description="Left as it is, it stands for the camera_info beside depth_topic."/>
  <arg name="mask_topic" default="" description="Masks from your own detector, in place of ours."/>
  <arg name="namespace" default="" description="Of the nodes and their topics."/>
  <arg name="viewer" default="false" description="Also publish overlay and markers."/>
  <arg name="config" default="$(find-pkg-share posture_descriptor)/config/posture.yaml" description="Parameter file. The arguments below override it, if given."/>
  <arg name="model" default="" description="Posture model file."/>
  <arg name="segmented" default="" description="true if the depth holds one person and nothing else."/>
  <arg name="camera_height" default="" description="Metres above the floor, if that is out of view."/>
  <arg name="camera_pitch" default="" description="Degrees below level, with camera_height."/>
  <arg name="base_frame" default="" description="TF frame that lies on the floor."/>
  <arg name="fixed_frame" default="" description="TF frame to track and report in."/>
  <arg name="keep_state" default="" description="false for recorded depth, which must not touch the saved incidents."/>
  <arg name="use_sim_time" default="" description="true to stamp diagnostics by /clock."/>

  <group>
    <push-ros-namespace namespace="$(var namespace)"/>
    <set_remap from="depth/image" to="$(var depth_topic)"/>
    <set_remap from="depth/camera_info" to="$(var camera_info_topic)"/>

    <!-- $(var given:TEXT true) is false for empty TEXT. $(eval) would run TEXT as Python. -->
    <let name="given:" value="false"/>
    <set_parameter name="model" value="$(var model)" if="$(var given:$(var model) true)"/>
    <set_parameter name="segmented" value="$(var segmented)" if="$(var given:$(var segmented) true)"/>
    <set_parameter name="camera_height" value="$(var camera_height)" if="$(var given:$(var camera_height) true)"/>
    <set_parameter name="camera_pitch" value="$(var camera_pitch)" if="$(var given:$(var camera_pitch) true)"/>
    <set_parameter name="base_frame" value="$(var base_frame)" if="$(var given:$(var base_frame) true)"/>
    <set_parameter name="fixed_frame" value="$(var fixed_frame)" if="$(var given:$(var fixed_frame) true)"/>
    <set_parameter name="keep_state" value="$(var keep_state)" if="$(var given:$(var keep_state) true)"/>
    <set_parameter name="use_sim_time" value="$(var use_sim_time)" if="$(var given:$(var use_sim_time) true)"/>
    <set_parameter name="publish_tf" value="true" if="$(var viewer)"/>
    <set_parameter name="use_mask" value="true" if="$(var given:$(var mask_topic) true)"/>
    <set_remap from="mask" to="$(var mask_topic)" if="$(var given:$(var mask_topic) true)"/>

    <node pkg="posture_descriptor" exec="descriptor_node" ros_args="--params-file $(var config)" output="screen" respawn="true" respawn_delay="1"/>
    <node pkg="posture_descriptor" exec="classifier_node" ros_args="--params-file $(var config)" output="screen" respawn="true" respawn_delay="1"/>
    <node pkg="posture_descriptor" exec="viewer_node" ros_args="--params-file $(var config)" output="screen" respawn="true" respawn_delay="1" if="$(var viewer)"/>
  </group>
</launch>
