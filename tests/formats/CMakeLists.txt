add_library(io_fixtures STATIC fixtures.cpp)
target_link_libraries(io_fixtures PUBLIC cloudsieve_formats test_support PRIVATE ZLIB::ZLIB)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_test_program(io_tests CORPUS SOURCES ${sources} LIBRARIES io_fixtures)
# These spend their time in the library, and compile faster unoptimised.
target_compile_options(io_tests PRIVATE -O0)

option(CLOUDSIEVE_FUZZ "Link the parsers' libFuzzer target; tests/formats/fuzz sets it" OFF)
if(CLOUDSIEVE_FUZZ)
  add_executable(io_fuzz fuzz.cpp)
  target_link_options(io_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(io_fuzz OBJECT fuzz.cpp)
endif()
target_link_libraries(io_fuzz PRIVATE io_fixtures)

add_subdirectory(laz)
