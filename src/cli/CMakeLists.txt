file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(cloudsieve ${sources})
target_link_libraries(cloudsieve PRIVATE cloudsieve::cloudsieve cloudsieve::viewer cloudsieve_bench cloudsieve_viewer
                      CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(cloudsieve PRIVATE CLOUDSIEVE_VERSION="${PROJECT_VERSION}")
set_target_properties(cloudsieve PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# CLI11 and the JSON library are slow to optimise, and run once.
set_source_files_properties(bench.cpp options.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
