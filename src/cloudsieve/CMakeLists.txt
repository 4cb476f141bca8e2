# The two shared libraries hold all the folders below this one, so that nothing else needs a copy of them.
add_library(cloudsieve_library SHARED box_buffer.cpp cloud.cpp cluster_boxes.cpp files.cpp frames.cpp picture.cpp
            rasters.cpp seamless.cpp step_functions.cpp steps.cpp
            detail/callers_cuda.cpp detail/lent_cloud.cpp detail/look.cpp detail/placement.cpp detail/scene.cpp
            detail/state.cpp detail/writing.cpp)
target_compile_definitions(cloudsieve_library PRIVATE CLOUDSIEVE_VERSION="${PROJECT_VERSION}")
foreach(folder render document pipeline steps sample formats compute memory gl core)
  target_link_libraries(cloudsieve_library PRIVATE cloudsieve_${folder})
  list(APPEND archives "$<TARGET_FILE:cloudsieve_${folder}>")
endforeach()
target_link_options(cloudsieve_library PRIVATE "LINKER:--whole-archive" ${archives} "LINKER:--no-whole-archive")
if(CLOUDSIEVE_CUDA)
  target_link_libraries(cloudsieve_library PRIVATE CUDA::cudart_static)
endif()

# The core comes first, here and in the program, so that the linker takes nothing more from its archives.
add_library(cloudsieve_gui SHARED window.cpp)
target_link_libraries(cloudsieve_gui PUBLIC cloudsieve_library PRIVATE cloudsieve_viewer)
target_link_options(cloudsieve_gui PRIVATE "LINKER:--whole-archive" "$<TARGET_FILE:cloudsieve_viewer>"
                    "$<TARGET_FILE:cloudsieve_window>" "LINKER:--no-whole-archive")
# Dear ImGui opens this library for the first window and closes it afterwards, but calls into it for the next one too.
target_link_options(cloudsieve_gui PRIVATE "LINKER:--push-state,--no-as-needed,${OPENGL_opengl_LIBRARY},--pop-state")

set_target_properties(cloudsieve_library PROPERTIES OUTPUT_NAME cloudsieve EXPORT_NAME cloudsieve)
set_target_properties(cloudsieve_gui PROPERTIES OUTPUT_NAME cloudsieve-viewer EXPORT_NAME viewer)
foreach(library cloudsieve_library cloudsieve_gui)
  set_target_properties(${library} PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  target_link_options(${library} PRIVATE LINKER:--no-undefined LINKER:--as-needed LINKER:-Bsymbolic-functions)
endforeach()
add_library(cloudsieve::cloudsieve ALIAS cloudsieve_library)
add_library(cloudsieve::viewer ALIAS cloudsieve_gui)

file(GLOB headers CONFIGURE_DEPENDS *.hpp)
target_sources(cloudsieve_library PUBLIC FILE_SET HEADERS BASE_DIRS "${PROJECT_SOURCE_DIR}/src" FILES ${headers})
target_compile_features(cloudsieve_library INTERFACE cxx_std_17)
