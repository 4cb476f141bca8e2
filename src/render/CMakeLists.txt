file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_render STATIC ${sources})
target_link_libraries(cloudsieve_render PUBLIC cloudsieve_pipeline packages::glm
                      PRIVATE Freetype::Freetype nlohmann_json::nlohmann_json PNG::PNG)
cmake_path(GET CLOUDSIEVE_FONT PARENT_PATH font_dir)
set_source_files_properties(fonts.cpp PROPERTIES COMPILE_DEFINITIONS "FONT_DIR=\"${font_dir}\"")
set_source_files_properties(session_file.cpp PROPERTIES COMPILE_OPTIONS -O0)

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
