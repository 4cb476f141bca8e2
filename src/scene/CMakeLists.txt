add_library(cloudsieve_scene STATIC
            cloud.cpp colouring.cpp export.cpp extremes.cpp history.cpp neighbour_job.cpp point_tests.cpp
            resident_column.cpp scene.cpp source.cpp stack.cpp stage.cpp value_text.cpp)
target_link_libraries(cloudsieve_scene PUBLIC cloudsieve_compute cloudsieve_io)
