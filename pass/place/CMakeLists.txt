# Decides what to count, and places markers.
pathprof_pass_folder(place USES ir pgo)
