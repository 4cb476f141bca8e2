file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_viewer STATIC ${sources})
target_link_libraries(cloudsieve_viewer PUBLIC cloudsieve_render cloudsieve_window
                      PRIVATE packages::imgui nlohmann_json::nlohmann_json)
# Nothing here touches the points, so a shorter build is worth more than faster code.
target_compile_options(cloudsieve_viewer PRIVATE -O1)
set_source_files_properties(app/preferences.cpp widgets/ui_report.cpp PROPERTIES COMPILE_OPTIONS -O0)
