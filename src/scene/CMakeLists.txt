add_library(cloudsieve_scene STATIC cloud.cpp colouring.cpp export.cpp resident_column.cpp scene.cpp source.cpp stack.cpp value_text.cpp)
target_link_libraries(cloudsieve_scene PUBLIC cloudsieve_compute cloudsieve_io cloudsieve_recipe)
