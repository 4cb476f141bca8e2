cmake_minimum_required(VERSION 3.25)
project(cloudsieve VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(CLOUDSIEVE_BUNDLE "Install the packaged libraries with the program" ON)
option(CLOUDSIEVE_DEVICE_DEBUG "Compile device code with -G" OFF)
option(CLOUDSIEVE_PYTHON "Build the Python package" OFF)
option(CLOUDSIEVE_RELEASE "Compile device code for every card from sm_75 on" OFF)
option(CLOUDSIEVE_TESTS "Build the tests" ON)

include(third_party/cuda.cmake)
if(CLOUDSIEVE_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES ${cuda_architectures})
  if(CLOUDSIEVE_RELEASE)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
  endif()
  enable_language(CUDA)
  # CMake learnt this flag in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  find_package(CUDAToolkit ${least_cuda_version} REQUIRED)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(third_party/packages.cmake)

# g++ 12 reports -Wrestrict falsely inside std::string.
# Fused multiply-adds are off in both compilers, so that the back ends round alike and agree exactly.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-restrict;-ffp-contract=off>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;--diag-error=20013>")

include(src/algorithms.cmake)
# A folder of src/ may use only the folders before it.
foreach(folder core gl memory compute formats sample steps pipeline document render viewer cloudsieve bench cli)
  add_subdirectory(src/${folder})
endforeach()
if(CLOUDSIEVE_PYTHON)
  add_subdirectory(src/python)
endif()
include(src/install.cmake)

if(CLOUDSIEVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
