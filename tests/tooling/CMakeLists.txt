add_test(NAME include_order COMMAND "${CMAKE_COMMAND}" "-DSRC=${PROJECT_SOURCE_DIR}/src" -P
                                    "${CMAKE_CURRENT_SOURCE_DIR}/include_order.cmake")

# For tests/python/test_tooling.py.
add_executable(verdicts verdicts.cpp)
target_link_libraries(verdicts PRIVATE test_support)
target_compile_options(verdicts PRIVATE -O0)
