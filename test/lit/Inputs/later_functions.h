/* Functions that the tests use, and that musl or an older glibc lacks. It comes before a test's own
 * feature macros, so it can include nothing. */
#if !defined(__cplusplus) && !defined(__ASSEMBLER__)
#define closefrom(first)                                       \
  ({                                                           \
    for (int file = (first); file < 1024; file++) close(file); \
  })
#if !__has_include(<gnu/stubs.h>)
#define sysv_signal __sysv_signal
void (*__sysv_signal(int, void (*)(int)))(int);
#endif
#endif
