file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_core STATIC ${sources})
target_include_directories(cloudsieve_core PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(cloudsieve_core PUBLIC fmt::fmt Threads::Threads)
