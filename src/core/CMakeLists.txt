file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_core STATIC ${sources})
target_include_directories(cloudsieve_core PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(cloudsieve_core PUBLIC fmt::fmt Threads::Threads)

# PROJ is not linked, but loaded when it is first needed.
target_link_libraries(cloudsieve_core PRIVATE packages::proj ${CMAKE_DL_LIBS})
set_source_files_properties(crs/proj_library.cpp PROPERTIES COMPILE_DEFINITIONS
                            "CLOUDSIEVE_PROJ_LIBRARY=\"${PROJ_LIBRARY}\";CLOUDSIEVE_PROJ_DATABASE=\"${PROJ_DATABASE}\"")
