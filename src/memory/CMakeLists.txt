add_library(cloudsieve_memory STATIC arena.cpp block_pool.cpp buffer.cpp device.cpp fork_guard.cpp free_memory.cpp gpu_failure.cpp
            host_device.cpp mailbox.cpp)
target_link_libraries(cloudsieve_memory PUBLIC cloudsieve_gl)
if(CLOUDSIEVE_CUDA)
  # The static runtime loads the driver on first use, so the program starts without one.
  target_sources(cloudsieve_memory PRIVATE cuda_device.cpp exported_memory.cpp kernel_probe.cu uploader.cpp)
  target_link_libraries(cloudsieve_memory PRIVATE CUDA::cudart_static)
  target_compile_definitions(cloudsieve_memory PUBLIC CLOUDSIEVE_CUDA)
endif()
if(cuda_obstacle)
  set_property(SOURCE device.cpp PROPERTY COMPILE_DEFINITIONS "CUDA_OBSTACLE=\"${cuda_obstacle}\"")
endif()
