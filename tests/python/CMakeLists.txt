# The package as a wheel holds it, without building anything a second time.
set(site "${CMAKE_CURRENT_BINARY_DIR}/site")
foreach(component Unspecified python)
  add_test(NAME python_setup_${component} COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}"
           --prefix "${site}/cloudsieve" --component ${component})
  set_tests_properties(python_setup_${component} PROPERTIES FIXTURES_SETUP python_package)
endforeach()

find_package(Python REQUIRED COMPONENTS Interpreter)
set(environment "PYTHONPATH=${site}" PYTHONDONTWRITEBYTECODE=1 "CLOUDSIEVE_BUILD=${PROJECT_BINARY_DIR}")
function(add_python_tests name)
  add_entry(${name} "${Python_EXECUTABLE}" -m pytest -q ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED python_package WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ${environment})
endfunction()

add_python_tests(python_tests --ignore test_install.py -k "not cuda and not Corpus")
add_python_tests(python_tests_corpus --ignore test_install.py -k "Corpus and not cuda")
add_python_tests(python_tests_gpu --ignore test_install.py --ignore test_crs.py -k cuda)
add_python_tests(install_tests test_install.py -k "not cuda")
add_python_tests(install_tests_gpu test_install.py -k cuda)
