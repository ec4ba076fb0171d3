pathprof_unit_tests(graph-tests pass-graph)
