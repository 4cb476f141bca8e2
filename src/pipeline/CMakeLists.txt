file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_pipeline STATIC ${sources})
target_link_libraries(cloudsieve_pipeline PUBLIC cloudsieve_formats cloudsieve_sample cloudsieve_steps
                      PRIVATE nlohmann_json::nlohmann_json packages::glm)
