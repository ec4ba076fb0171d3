/* pathprof-cc includes this when ccache or sccache runs it, to make its settings part of the key.
 *
 * Neither hashes the environment, but both hash the preprocessor's output, so the settings are put
 * there. Naming __TIME__, even in a comment, stops them from skipping the preprocessor.
 */
#pragma clang system_header
#if defined PATHPROF_CACHE_KEY && !defined __ASSEMBLER__
#ident PATHPROF_CACHE_KEY
#endif
