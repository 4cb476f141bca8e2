find_package(GTest REQUIRED)

add_library(test_support STATIC support/files.cpp support/main.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC cloudsieve_core GTest::gmock GTest::gtest)

add_library(engine_support STATIC support/clouds.cpp support/modes.cpp support/program.cpp support/street.cpp)
target_compile_definitions(engine_support PRIVATE BUILT_PROGRAM="$<TARGET_FILE:cloudsieve>")
target_link_libraries(engine_support PUBLIC test_support cloudsieve_render)

# add_entry(NAME COMMAND...): a CTest entry on the tests' own Mesa. It passes only if every test in it ran and passed,
# and is listed as skipped only if none failed.
function(add_entry name)
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/with-mesa" ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT CLOUDSIEVE_SKIP_STATUS=77 SKIP_RETURN_CODE 77)
endfunction()

# add_test_program(NAME [GPU] [CORPUS] SOURCES ... LIBRARIES ...): a GoogleTest program in build/tests. With GPU, the
# tests with "cuda" in their name are an entry of their own, NAME_gpu. With CORPUS, so are those with "Corpus".
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU;CORPUS" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  set(command $<TARGET_FILE:${name}> --gtest_brief=1)
  set(taken "")
  if(arg_GPU)
    add_entry(${name}_gpu ${command} --gtest_filter=*cuda*)
    set(taken *cuda*)
  endif()
  if(arg_CORPUS)
    add_entry(${name}_corpus ${command} --gtest_filter=*Corpus*-${taken})
    string(APPEND taken :*Corpus*)
  endif()
  add_entry(${name} ${command} --gtest_filter=-${taken})
endfunction()

add_subdirectory(tooling)
add_subdirectory(formats)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_test_program(unit_tests GPU CORPUS SOURCES ${unit_sources} LIBRARIES engine_support)
# These use the shipped program, as a person would.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_test_program(cli_tests GPU CORPUS SOURCES ${cli_sources} LIBRARIES engine_support nlohmann_json::nlohmann_json)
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
