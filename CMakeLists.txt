cmake_minimum_required(VERSION 3.16)
project(posture_descriptor)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB messages RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS msg/*.msg)
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES builtin_interfaces geometry_msgs std_msgs)

install(DIRECTORY config launch resource DESTINATION share/${PROJECT_NAME})

foreach(name classifier_node descriptor_node mqtt_node player_node viewer_node)
  install(PROGRAMS scripts/node DESTINATION lib/${PROJECT_NAME} RENAME ${name})
endforeach()
install(PROGRAMS scripts/posture-descriptor DESTINATION bin)
install(PROGRAMS scripts/home_config scripts/play_bag scripts/posture-descriptor DESTINATION lib/${PROJECT_NAME})

ament_export_dependencies(rosidl_default_runtime)
ament_package()

# Into the package that holds the generated messages, where ament_python_install_package would
# clash before Lyrical. It must come last, to replace their empty __init__.py, which from Lyrical
# on is installed by ament_package().
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${PROJECT_NAME} DESTINATION ${python_dir} PATTERN __pycache__ EXCLUDE)
