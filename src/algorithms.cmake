# add_algorithms(TARGET SOURCE...): each is one Thrust source, compiled for all cores and, through a one-line .cu file,
# for CUDA.
function(add_algorithms target)
  target_sources(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE packages::cccl)
  # By flag rather than by path, so that the packages' newer runtime may serve in place of the compiler's.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${OpenMP_CXX_FLAGS}>")
  target_link_libraries(${target} PRIVATE ${OpenMP_CXX_FLAGS})
  # Columns are written in their own type and read as unsigned words.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing;-fno-math-errno>")
  target_compile_definitions(${target}
                             PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP>")
  if(NOT CLOUDSIEVE_CUDA)
    return()
  endif()

  foreach(source ${ARGN})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/src")
    cmake_path(GET source STEM name)
    file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include \"${source}\"\n")
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu")
  endforeach()
  # Counts fit 32 bits, and Thrust would otherwise compile each kernel for 64 as well.
  target_compile_definitions(${target} PRIVATE THRUST_FORCE_32_BIT_OFFSET_TYPE)
  # -I, because the packaged CCCL must come before the toolkit's older one.
  target_compile_options(
    ${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-I${cccl_INCLUDE_DIR}/.;--extended-lambda>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:$<IF:$<BOOL:${CLOUDSIEVE_DEVICE_DEBUG}>,-G,-lineinfo>>")
endfunction()
