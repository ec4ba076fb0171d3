# Does what clang's own PGO does, so that stock clang can use the counts.
pathprof_pass_folder(pgo USES ir decide)
