// The program supplies its own malloc, which traps if re-entered and shows any allocation that the
// program did not ask for.
//
// RUN: %case
// BUILD: $CC -fno-builtin $SRC -o prog
// CALLS: make_node=200 node_sized=200

#include <stdio.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
enum { NODE = 1237 };
static _Alignas(16) char arena[32 << 20];
static volatile size_t used, requests, nodes, inside;

NOINLINE void node_sized(void) { nodes++; }
// The C library allocates too, so the entries to these five are not fixed.
NOINLINE void* carve(size_t n) {
  if (n > sizeof arena || used + n + 32 > sizeof arena) return 0;
  char* p = arena + used + 16;
  used += 16 + (n + 15) / 16 * 16;
  ((size_t*)p)[-1] = n;
  if (n == NODE) node_sized();
  return p;
}
void* malloc(size_t n) {
  if (inside++) __builtin_trap();
  void* p = carve(n);
  requests++, inside--;
  return p;
}
void free(void* p) { (void)p; }
void* calloc(size_t a, size_t b) { return malloc(a * b); }
void* realloc(void* old, size_t n) {
  void* p = malloc(n);
  size_t had = old ? ((size_t*)old)[-1] : 0;
  return p && old ? memcpy(p, old, had < n ? had : n) : p;
}
NOINLINE void make_node(void) { memset(malloc(NODE), 1, NODE); }
int main(void) {
  size_t before = requests;
  for (int i = 0; i < 200; i++) make_node();
  printf("%zu nodes, %zu requests\n", nodes, requests - before);
}
