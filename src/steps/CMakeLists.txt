file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_steps STATIC ${sources})
target_link_libraries(cloudsieve_steps PUBLIC cloudsieve_compute
                      PRIVATE cloudsieve_formats nlohmann_json::nlohmann_json packages::glm)
set_source_files_properties(against.cpp json.cpp recipe.cpp PROPERTIES COMPILE_OPTIONS -O0)
