# Turns markers into the code of mode `light`: polls, checks, and a second copy that counts.
pathprof_pass_folder(light USES ir target optimize lower)
