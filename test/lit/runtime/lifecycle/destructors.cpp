// The constructors and destructors of globals, local statics and thread-locals are all counted.
//
// RUN: %case all:-O2 paths:-O0 'all:-O1 -static'
// CALLS: built=6 destroyed=6 key_destroyed=9
#include <pthread.h>

#include <thread>
#define NOINLINE extern "C" __attribute__((noinline))
static volatile int sink;
static pthread_key_t key;

NOINLINE void built() { sink = 1; }
NOINLINE void destroyed() { sink = 2; }
// Sets its value again, so that it also runs after the profiler's own destructor.
NOINLINE void key_destroyed(void* rounds) {
  if (long left = reinterpret_cast<long>(rounds) - 1) pthread_setspecific(key, (void*)left);
}

struct Tracked {
  Tracked() { built(); }
  ~Tracked() { destroyed(); }
};

static Tracked global;

static void useThreadLocal() { thread_local Tracked mine; }

int main() {
  static Tracked local;
  pthread_key_create(&key, key_destroyed);
  for (int i = 0; i < 3; i++) {
    std::thread([] { useThreadLocal(), pthread_setspecific(key, (void*)3); }).join();
  }
  useThreadLocal();
}
