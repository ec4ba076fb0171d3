// One function has 2^70 routes, another takes 65536 different routes out of 2^16, and a third
// switches over 1024 cases.
//
// RUN: %case
// CALLS: seventy=1000 sixteen=65536 wide_switch=2200 no_case=152

#include <stdio.h>
#define NOINLINE __attribute__((noinline))
static volatile unsigned sink;
#define IF1(n) \
  if (bits >> ((n) % 64) & 1) sink += (n) + 1;
#define IF2(n) IF1(n) IF1(n + 1)
#define IF4(n) IF2(n) IF2(n + 2)
#define IF16(n) IF4(n) IF4(n + 4) IF4(n + 8) IF4(n + 12)
#define CASE1(n)       \
  case n:              \
    if (sink & 1)      \
      sink ^= (n);     \
    else               \
      sink += (n) * 7; \
    break;
#define CASE4(n) CASE1(n) CASE1(n + 1) CASE1(n + 2) CASE1(n + 3)
#define CASE16(n) CASE4(n) CASE4(n + 4) CASE4(n + 8) CASE4(n + 12)
#define CASE64(n) CASE16(n) CASE16(n + 16) CASE16(n + 32) CASE16(n + 48)
#define CASE256(n) CASE64(n) CASE64(n + 64) CASE64(n + 128) CASE64(n + 192)

NOINLINE void seventy(unsigned long long bits){IF16(0) IF16(16) IF16(32) IF16(48) IF4(64)
                                                   IF2(68)} NOINLINE
    void sixteen(unsigned long long bits){IF16(0)} NOINLINE void no_case(void) {
  sink++;
}
NOINLINE void wide_switch(int v) {
  switch (v) { CASE256(0) CASE256(256) CASE256(512) CASE256(768) default : no_case(); }
}
int main(void) {
  for (unsigned long long i = 0; i < 1000; i++) seventy(i * 0x9e3779b97f4a7c15ull);
  for (int i = 0; i < 65536; i++) sixteen(i);
  for (int i = 0; i < 2200; i++) wide_switch(i % 1100);
  printf("%u\n", sink);
}
