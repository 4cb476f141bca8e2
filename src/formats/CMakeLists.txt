file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_formats STATIC ${sources})
target_link_libraries(cloudsieve_formats PUBLIC cloudsieve_core
                      PRIVATE FastFloat::fast_float packages::laszip packages::lzf pugixml::pugixml)
