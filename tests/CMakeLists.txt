find_package(GTest REQUIRED)

add_library(test_support STATIC support/files.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC cloudsieve_cloud GTest::gmock GTest::gtest_main)

# add_test_program(NAME SOURCES ... LIBRARIES ...): a GoogleTest program in build/tests, run on the tests' own Mesa.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/with-mesa" $<TARGET_FILE:${name}> --gtest_brief=1
           WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

add_subdirectory(io)
add_subdirectory(unit)
