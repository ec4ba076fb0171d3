/* Names that the tests use, and that musl or an older glibc lacks. It comes before a test's own
 * feature macros, so it can include nothing. */
#if !defined(__cplusplus) && !defined(__ASSEMBLER__)
#define closefrom(first)                                       \
  ({                                                           \
    for (int file = (first); file < 1024; file++) close(file); \
  })
#if __has_include(<gnu/stubs.h>)
#define AT_MINSIGSTKSZ 51
#define CLONE_NEWTIME 0x80
#define SYS_clone3 435
#define _Fork() syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)
#else
#define sysv_signal __sysv_signal
void (*__sysv_signal(int, void (*)(int)))(int);
#endif
#endif
