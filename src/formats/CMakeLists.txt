add_subdirectory(laz)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/laz/[^/]+$")
add_library(cloudsieve_formats STATIC ${sources})
target_link_libraries(cloudsieve_formats PUBLIC cloudsieve_core cloudsieve_laz
                      PRIVATE FastFloat::fast_float packages::glm packages::laszip packages::lzf pugixml::pugixml ZLIB::ZLIB
                      packages::bzip2 packages::lz4 packages::sqlite packages::zstd)
