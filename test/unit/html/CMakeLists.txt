pathprof_unit_tests(html-tests pathprof-tools)
