add_library(cloudsieve_bench STATIC baseline_frame.cpp benchmark.cpp raster_timing.cpp repeated_scan.cpp sensor.cpp table.cpp)
target_link_libraries(cloudsieve_bench PUBLIC cloudsieve_render PRIVATE nlohmann_json::nlohmann_json)
add_algorithms(cloudsieve_bench baseline.cpp)
# These touch no points, and the JSON library is slow to optimise.
set_source_files_properties(benchmark.cpp table.cpp PROPERTIES COMPILE_OPTIONS -O0)
