add_subdirectory(laz)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/laz/[^/]+$")
add_library(cloudsieve_formats STATIC ${sources})
target_link_libraries(cloudsieve_formats PUBLIC cloudsieve_core cloudsieve_laz
                      PRIVATE cloudsieve_compute FastFloat::fast_float packages::glm packages::laszip packages::lzf pugixml::pugixml ZLIB::ZLIB
                      packages::bzip2 packages::lz4 packages::sqlite packages::tiff packages::zstd)

# libcurl is loaded when an address is first opened.
target_link_libraries(cloudsieve_formats PRIVATE packages::curl ${CMAKE_DL_LIBS})

# libgeotiff is not linked, but loaded beside PROJ.
target_link_libraries(cloudsieve_formats PRIVATE packages::geotiff)
set_source_files_properties(geotiff/key_tags.cpp PROPERTIES COMPILE_DEFINITIONS
                            "CLOUDSIEVE_GEOTIFF_LIBRARY=\"${GEOTIFF_LIBRARY}\"")
