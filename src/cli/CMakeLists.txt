# CLI11's own functions are compiled once, rather than in each file that adds flags.
get_target_property(include_dir CLI11::CLI11 INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB functions RELATIVE "${include_dir}" "${include_dir}/CLI/impl/*_inl.hpp")
list(TRANSFORM functions REPLACE ".+" "#include <\\0>\n")
list(JOIN functions "" functions)
file(CONFIGURE OUTPUT cli11.cpp CONTENT "@functions@" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(cloudsieve ${sources} "${CMAKE_CURRENT_BINARY_DIR}/cli11.cpp")
target_link_libraries(cloudsieve PRIVATE cloudsieve::cloudsieve cloudsieve::viewer cloudsieve_bench cloudsieve_viewer
                      CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(cloudsieve PRIVATE CLI11_COMPILE CLOUDSIEVE_VERSION="${PROJECT_VERSION}")
set_target_properties(cloudsieve PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# Nothing here touches the points, and CLI11 and the JSON library are slow to optimise.
target_compile_options(cloudsieve PRIVATE -O0)
