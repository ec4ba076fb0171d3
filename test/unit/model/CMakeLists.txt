pathprof_unit_tests(model-tests pathprof-test-support)
