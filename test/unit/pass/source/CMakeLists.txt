pathprof_unit_tests(source-tests pass-source)
