pathprof_unit_tests(merge-tests pathprof-test-support)
