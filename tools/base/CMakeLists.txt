pathprof_folder(tools-base)

# A precompiled header serves only files that are compiled with the same flags. So every library
# that brings flags of its own is linked here, where all the other folders inherit it.
target_link_libraries(
  tools-base
  PUBLIC pathprof-module-proto pathprof-profile-proto absl::flat_hash_map absl::flat_hash_set
         absl::node_hash_map absl::statusor absl::str_format absl::strings absl::time
         PkgConfig::TOOLS_LIBRARIES Threads::Threads)
target_precompile_headers(tools-base PRIVATE precompiled.h)
