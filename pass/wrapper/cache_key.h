/* pathprof-cc includes this when ccache runs it, to make its settings part of the cache's key.
 *
 * ccache does not hash the environment, but it does hash the preprocessor's output, so the settings
 * are put there. Naming __TIME__, even in a comment, stops ccache from skipping the preprocessor.
 */
#pragma clang system_header
#ifndef __ASSEMBLER__
#ident PATHPROF_CACHE_KEY
#endif
