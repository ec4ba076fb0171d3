# What depends on the processor or on its code generator.
pathprof_pass_folder(target USES ir LINKS pass-embedded)
