# Link-time optimisation: carries markers and descriptions to the link, and makes units there.
pathprof_pass_folder(link USES ir target LINKS pass-embedded)
