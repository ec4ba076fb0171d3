/* pathprof's interface for the profiled program. It needs no library, and in a build without the
 * plugin these functions do nothing. */
#ifndef PATHPROF_H
#define PATHPROF_H

#ifdef __cplusplus
extern "C" {
#endif

/* The plugin defines these. */
int __pathprof_dump(void) __attribute__((weak));
void __pathprof_reset(void) __attribute__((weak));

/* Appends to the profile what all threads have recorded since the last dump or reset. Counting goes
 * on, and nothing is written twice. Returns 0, or -1 if the write failed, and the next one then has
 * those counts too. Safe in a signal handler. */
static __inline__ int pathprof_dump(void) { return __pathprof_dump ? __pathprof_dump() : -1; }

/* Forgets what all threads have recorded since the last dump or reset. */
static __inline__ void pathprof_reset(void) {
  if (__pathprof_reset) __pathprof_reset();
}

#ifdef __cplusplus
}
#endif

#endif /* PATHPROF_H */
