find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.12 CONFIG REQUIRED)

# Two modules, so that a process that opens no window loads none of the window's libraries.
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NB_DOMAIN cloudsieve core.cpp frames.cpp rasters.cpp scene.cpp)
target_link_libraries(_core PRIVATE cloudsieve::cloudsieve)
nanobind_add_module(_viewer NB_SUPPRESS_WARNINGS NB_DOMAIN cloudsieve viewer.cpp)
target_link_libraries(_viewer PRIVATE cloudsieve::viewer)

# The package is an install prefix with these at its top.
set_target_properties(_core _viewer PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
# With a RUNPATH the module would load the system's C++ runtime, and conda's packages, such as pyproj, could not load
# theirs after it. An RPATH leaves the choice to the interpreter, as other wheels do.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)
install(TARGETS _core _viewer DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY cloudsieve/ DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
set(metadata "${nanobind_ROOT}/../../nanobind-*.dist-info")
file(GLOB licence "${metadata}/LICENSE" "${metadata}/licenses/LICENSE")
install(FILES ${licence} DESTINATION share/doc/cloudsieve/third_party/licences/nanobind COMPONENT python EXCLUDE_FROM_ALL)
