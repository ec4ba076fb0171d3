pathprof_unit_tests(read-tests pathprof-test-support)
