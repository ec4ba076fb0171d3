volatile int sink;

__attribute__((noinline)) static void note(int value) {
  if (value % 3 == 0) sink = value;
}

int main(void) {
  for (int i = 0; i < 10; i++) note(i);
}
