# Each of these is one Thrust source, compiled here for all cores and, through a one-line .cu file, for CUDA.
set(algorithms arranging deriving masking neighbours plain_way sample splatting statistics tiles)

list(TRANSFORM algorithms APPEND .cpp OUTPUT_VARIABLE sources)
add_library(cloudsieve_compute STATIC engine.cpp ${sources})
target_link_libraries(cloudsieve_compute PUBLIC cloudsieve_memory cloudsieve_recipe PRIVATE packages::cccl)
# By flag rather than by path, so that the packages' newer runtime may serve in place of the compiler's.
target_compile_options(cloudsieve_compute PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${OpenMP_CXX_FLAGS}>")
target_link_libraries(cloudsieve_compute PRIVATE ${OpenMP_CXX_FLAGS})
# Columns are written in their own type and read as unsigned words.
target_compile_options(cloudsieve_compute PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-strict-aliasing;-fno-math-errno>")
target_compile_definitions(cloudsieve_compute
                           PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP>")

if(CLOUDSIEVE_CUDA)
  foreach(name ${algorithms})
    file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include \"compute/${name}.cpp\"\n")
    target_sources(cloudsieve_compute PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}.cu")
  endforeach()
  # Counts fit 32 bits, and Thrust would otherwise compile each kernel for 64 as well.
  target_compile_definitions(cloudsieve_compute PRIVATE THRUST_FORCE_32_BIT_OFFSET_TYPE)
  # -I, because the packaged CCCL must come before the toolkit's older one.
  target_compile_options(
    cloudsieve_compute PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-I${cccl_INCLUDE_DIR}/.;--extended-lambda>"
                               "$<$<COMPILE_LANGUAGE:CUDA>:$<IF:$<BOOL:${CLOUDSIEVE_DEVICE_DEBUG}>,-G,-lineinfo>>")
endif()
