pathprof_command(merge tools-merge)
