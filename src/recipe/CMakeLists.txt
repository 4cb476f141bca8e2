add_library(cloudsieve_recipe STATIC number.cpp step.cpp)
target_link_libraries(cloudsieve_recipe PUBLIC cloudsieve_cloud)
