// 2^40 possible paths, of which three run.
//
// RUN: %case
// CALLS: configure=111
// PATHS: paths("configure") == [100, 10, 1]
static volatile int sink;

#define TEST(bit) \
  if (flags >> (bit) & 1) sink += (bit) + 1;
#define TEST5(bit) TEST(bit) TEST(bit + 1) TEST(bit + 2) TEST(bit + 3) TEST(bit + 4)

__attribute__((noinline)) void configure(unsigned long flags) {
  TEST5(0) TEST5(5) TEST5(10) TEST5(15) TEST5(20) TEST5(25) TEST5(30) TEST5(35)
}

int main(void) {
  for (int i = 0; i < 100; i++) configure(0x5555555555);
  for (int i = 0; i < 10; i++) configure(0xd555555555);
  configure(0x5555555554);
}
