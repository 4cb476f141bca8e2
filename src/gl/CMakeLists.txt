add_library(cloudsieve_gl STATIC binding.cpp driver.cpp handles.cpp headless_context.cpp)
target_link_libraries(cloudsieve_gl PUBLIC cloudsieve_core glad::glad PRIVATE OpenGL::EGL ${CMAKE_DL_LIBS})

# Apart, so that only the viewer links GLFW.
add_library(cloudsieve_window STATIC window.cpp)
target_link_libraries(cloudsieve_window PUBLIC cloudsieve_gl glfw)
target_compile_definitions(cloudsieve_window PUBLIC GLFW_INCLUDE_NONE)
