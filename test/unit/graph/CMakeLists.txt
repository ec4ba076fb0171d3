pathprof_unit_tests(graph-tests pathprof-graph)
