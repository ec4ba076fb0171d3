pathprof_command(show tools-report-listing tools-report-text tools-report-json tools-report-html)
