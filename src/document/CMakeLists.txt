file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cloudsieve_document STATIC ${sources})
target_link_libraries(cloudsieve_document PUBLIC cloudsieve_pipeline packages::glm PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(session_file.cpp PROPERTIES COMPILE_OPTIONS -O0)
