# Through the public headers alone, as a user of the library would.
add_test_program(library_tests GPU SOURCES cloud_test.cpp drawing_test.cpp steps_test.cpp
                 LIBRARIES cloudsieve::cloudsieve OpenGL::EGL OpenGL::OpenGL)
target_compile_options(library_tests PRIVATE -O0)
if(CLOUDSIEVE_CUDA)
  target_sources(library_tests PRIVATE cuda_test.cpp)
  target_link_libraries(library_tests PRIVATE CUDA::cudart_static)
endif()
