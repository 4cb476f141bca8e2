add_library(cloudsieve_viewer STATIC
            interface.cpp navigation.cpp panel.cpp range_slider.cpp save_dialog.cpp step_card.cpp steps_panel.cpp ui_report.cpp
            viewer.cpp widgets.cpp)
target_link_libraries(cloudsieve_viewer PUBLIC cloudsieve_render cloudsieve_window
                      PRIVATE packages::imgui nlohmann_json::nlohmann_json)
cmake_path(GET CLOUDSIEVE_FONT PARENT_PATH font_dir)
set_source_files_properties(interface.cpp PROPERTIES COMPILE_DEFINITIONS "FONT_DIR=\"${font_dir}\"")
