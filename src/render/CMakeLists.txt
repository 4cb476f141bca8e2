add_library(cloudsieve_render STATIC camera.cpp image.cpp palette.cpp point_passes.cpp renderer.cpp shaders.cpp)
target_link_libraries(cloudsieve_render PUBLIC cloudsieve_scene packages::glm PRIVATE PNG::PNG)

# Embeds shaders/ as rows of {name, text}. An edit to one configures again.
file(GLOB shader_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader_files})
foreach(path ${shader_files})
  cmake_path(GET path FILENAME name)
  file(READ "${path}" text)
  string(APPEND rows "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT shader_files.inc CONTENT "@rows@" @ONLY)
target_include_directories(cloudsieve_render PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
