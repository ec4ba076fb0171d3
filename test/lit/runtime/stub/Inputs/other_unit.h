inline volatile int sink;

extern "C" [[gnu::noinline]] inline void shared(int i) {
  if (i % 2 != 0) sink = i;
}

extern "C" void other();
