add_test_program(ui_tests GPU SOURCES desktop.cpp window_test.cpp LIBRARIES engine_support nlohmann_json::nlohmann_json)
add_dependencies(ui_tests cloudsieve)
target_compile_options(ui_tests PRIVATE -O0)
