# Finds the source's decisions in the front end's code, and follows them through optimisation.
pathprof_pass_folder(decide USES ir)
