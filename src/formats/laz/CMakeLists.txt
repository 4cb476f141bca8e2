add_library(cloudsieve_laz STATIC chunk.cpp codec.cpp layout.cpp)
target_link_libraries(cloudsieve_laz PUBLIC cloudsieve_core)
