add_library(io_fixtures STATIC fixtures.cpp recording_fixtures.cpp)
target_link_libraries(io_fixtures PUBLIC cloudsieve_formats test_support PRIVATE ZLIB::ZLIB
                      packages::bzip2 packages::lz4 packages::sqlite packages::zstd)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_test_program(io_tests CORPUS SOURCES ${sources} LIBRARIES io_fixtures)
# These spend their time in the library, and compile faster unoptimised.
target_compile_options(io_tests PRIVATE -O0)

option(CLOUDSIEVE_FUZZ "Link the parsers' libFuzzer targets; tests/formats/fuzz sets it" OFF)
function(add_fuzz_target name source)
  if(CLOUDSIEVE_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE io_fixtures)
endfunction()
add_fuzz_target(io_fuzz fuzz.cpp)
add_fuzz_target(recording_fuzz recording_fuzz.cpp)

add_subdirectory(laz)
