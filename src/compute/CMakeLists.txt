add_library(cloudsieve_compute STATIC engine.cpp streamed_statistics.cpp spatial/point_set.cpp)
target_link_libraries(cloudsieve_compute PUBLIC cloudsieve_memory)

file(GLOB_RECURSE algorithms CONFIGURE_DEPENDS *.cpp)
list(FILTER algorithms EXCLUDE REGEX "/(engine|point_set|streamed_statistics).cpp$")
# Wide vectors pass only between inline functions, so how they are passed is no concern.
target_compile_options(cloudsieve_compute PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>")
add_algorithms(cloudsieve_compute ${algorithms})
