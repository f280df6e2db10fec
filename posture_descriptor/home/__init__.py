"""Postures and falls as an MQTT device that Home Assistant finds by itself. Free of ROS."""
