<?xml version="1.0"?>
<launch>
  <arg name="depth_topic" default="depth/image" description="Depth Image, its compressedDepth topic, or a PointCloud2."/>
  <arg name="namespace" default="" description="Of the nodes and their topics; one for each camera."/>
  <arg name="local_only" default="true" description="false lets other machines reach these nodes over ROS."/>
  <arg name="config" default="$(command '$(exec-in-pkg home_config posture_descriptor) $(find-pkg-share posture_descriptor)/config/smart_home.yaml $(var namespace)' warn)" description="Parameter file, which the set-up page saves to. The arguments below override it, if given."/>
  <arg name="broker" default="" description="Host name or address of the MQTT broker."/>
  <arg name="port" default="" description="The broker's port."/>
  <arg name="username" default="" description="User name at the broker."/>
  <arg name="password_file" default="" description="File that holds the password."/>
  <arg name="page_port" default="" description="The set-up page's port; one for each camera."/>
  <arg name="page_network" default="" description="true opens the page to the network, behind a secret."/>
  <arg name="camera_info_topic" default="depth/camera_info" description="Left as it is, it stands for the camera_info beside depth_topic."/>

  <group>
    <set_env name="ROS_AUTOMATIC_DISCOVERY_RANGE" value="LOCALHOST" if="$(var local_only)"/>
    <set_env name="ROS_STATIC_PEERS" value="" if="$(var local_only)"/>
    <!-- Humble knows only this variable; later releases warn of it. -->
    <let name="local_only:humble" value="$(var local_only)"/>
    <set_env name="ROS_LOCALHOST_ONLY" value="1" if="$(var local_only:$(env ROS_DISTRO humble) false)"/>

    <include file="$(dirname)/posture.launch.xml"/>

    <!-- $(var given:TEXT true) is false for empty TEXT. -->
    <let name="given:" value="false"/>
    <set_parameter name="broker" value="$(var broker)" if="$(var given:$(var broker) true)"/>
    <set_parameter name="port" value="$(var port)" if="$(var given:$(var port) true)"/>
    <set_parameter name="username" value="$(var username)" if="$(var given:$(var username) true)"/>
    <set_parameter name="password_file" value="$(var password_file)" if="$(var given:$(var password_file) true)"/>
    <set_parameter name="page_port" value="$(var page_port)" if="$(var given:$(var page_port) true)"/>
    <set_parameter name="page_network" value="$(var page_network)" if="$(var given:$(var page_network) true)"/>
    <set_parameter name="config_file" value="$(var config)"/>
    <set_remap from="depth/image" to="$(var depth_topic)"/>
    <set_remap from="depth/camera_info" to="$(var camera_info_topic)"/>
    <node pkg="posture_descriptor" exec="mqtt_node" namespace="$(var namespace)" ros_args="--params-file $(var config)" output="screen" respawn="true" respawn_delay="1"/>
  </group>
</launch>
