add_library(cloudsieve_recipe STATIC expression.cpp json.cpp matrix.cpp number.cpp recipe.cpp step.cpp step_kinds.cpp)
target_link_libraries(cloudsieve_recipe PUBLIC cloudsieve_cloud PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(json.cpp recipe.cpp PROPERTIES COMPILE_OPTIONS -O0)
