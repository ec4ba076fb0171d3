pathprof_command(export tools-export)
