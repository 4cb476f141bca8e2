add_library(cloudsieve_cloud STATIC field.cpp parallel.cpp table.cpp text.cpp)
target_include_directories(cloudsieve_cloud PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(cloudsieve_cloud PUBLIC fmt::fmt Threads::Threads)
