add_test_program(unit_tests SOURCES field_test.cpp)
