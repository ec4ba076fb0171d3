pathprof_command(diff tools-report-text tools-report-json tools-report-html)
