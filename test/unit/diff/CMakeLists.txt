pathprof_unit_tests(diff-tests pathprof-test-support)
