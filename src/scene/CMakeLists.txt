file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_scene STATIC ${sources})
target_link_libraries(cloudsieve_scene PUBLIC cloudsieve_compute cloudsieve_io)
