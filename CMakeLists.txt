cmake_minimum_required(VERSION 3.25)
project(cloudsieve VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(CheckLanguage)
check_language(CUDA)
include(CMakeDependentOption)
cmake_dependent_option(CLOUDSIEVE_CUDA "Build the CUDA back end" ON CMAKE_CUDA_COMPILER OFF)
option(CLOUDSIEVE_DEVICE_DEBUG "Compile device code with -G" OFF)
option(CLOUDSIEVE_PYTHON "Build the Python package" OFF)
option(CLOUDSIEVE_RELEASE "Compile device code for every card from sm_75 on" OFF)
option(CLOUDSIEVE_TESTS "Build the tests" ON)

if(CLOUDSIEVE_CUDA)
  if(CLOUDSIEVE_RELEASE)
    # A card runs the code of its family's first architecture, and one newer than nvcc compiles the last one's PTX.
    execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "([89]|[1-9][0-9])0\n" families "${known}")
    list(TRANSFORM families STRIP)
    list(SORT families COMPARE NATURAL)
    list(POP_BACK families newest)
    list(TRANSFORM families APPEND -real)
    set(CMAKE_CUDA_ARCHITECTURES 75-real ${families} ${newest})
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
  elseif(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # One architecture keeps the build short: the installed card's, or else Hopper.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE card ERROR_QUIET)
    set(architecture 90)
    if(card MATCHES "^([0-9]+)\\.([0-9])")
      set(architecture ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${architecture} CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  # CMake learnt this flag in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  find_package(CUDAToolkit 12.5 REQUIRED)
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
foreach(folder core gl memory compute formats sample steps pipeline render viewer cloudsieve bench cli)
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
