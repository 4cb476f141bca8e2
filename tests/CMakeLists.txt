find_package(GTest REQUIRED)

add_library(test_support STATIC support/files.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC cloudsieve_core GTest::gmock GTest::gtest_main)

add_library(engine_support STATIC support/clouds.cpp support/modes.cpp support/program.cpp)
target_compile_definitions(engine_support PRIVATE BUILT_PROGRAM="$<TARGET_FILE:cloudsieve>")
target_link_libraries(engine_support PUBLIC test_support cloudsieve_render)

# add_test_program(NAME [GPU] SOURCES ... LIBRARIES ...): a GoogleTest program in build/tests, run on the tests' own
# Mesa. With GPU, its tests that need one are a second entry, NAME_gpu, which CTest lists as skipped where they are.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  set(command "${PROJECT_SOURCE_DIR}/tests/with-mesa" $<TARGET_FILE:${name}> --gtest_brief=1)
  add_test(NAME ${name} COMMAND ${command} --gtest_filter=-*cuda*)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
  if(arg_GPU)
    add_test(NAME ${name}_gpu COMMAND ${command} --gtest_filter=*cuda*)
    set_tests_properties(${name}_gpu PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "needs a GPU")
  endif()
endfunction()

add_subdirectory(formats)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_test_program(unit_tests GPU SOURCES ${unit_sources} LIBRARIES engine_support)
# These use the shipped program, as a person would.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_test_program(cli_tests GPU SOURCES ${cli_sources} LIBRARIES engine_support nlohmann_json::nlohmann_json)
add_test_program(screenshot_tests GPU SOURCES screenshot/screenshot_test.cpp LIBRARIES engine_support)
target_compile_options(unit_tests PRIVATE -O1)
foreach(name cli_tests screenshot_tests)
  add_dependencies(${name} cloudsieve)
  target_compile_options(${name} PRIVATE -O0)
endforeach()
add_subdirectory(ui)
add_subdirectory(library)
# Here for the linter. The install tests build the examples again, as an outside project, and run them.
add_subdirectory(../docs/examples examples EXCLUDE_FROM_ALL)
if(CLOUDSIEVE_PYTHON)
  add_subdirectory(python)
endif()
