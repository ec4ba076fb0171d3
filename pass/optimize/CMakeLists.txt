# Makes the markers cheaper, and keeps every count exact.
pathprof_pass_folder(optimize USES ir place)
