// Containers, callbacks and threads, as real programs have them. Two workers index words, and a third
// thread only waits for them.
#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace text {

class Index {
 public:
  __attribute__((noinline)) void add(const std::string& word, int place) {
    places_[word].push_back(place);  // the busy line
  }

  __attribute__((noinline)) size_t size() const { return places_.size(); }

 private:
  std::map<std::string, std::vector<int>> places_;
};

}  // namespace text

std::mutex door;
std::condition_variable finished;
bool is_finished = false;
volatile size_t result;

__attribute__((noinline)) void rank(std::vector<unsigned>& scores) {
  std::sort(scores.begin(), scores.end(),
            [](unsigned a, unsigned b) { return a % 1009 * (a % 13) < b % 1009 * (b % 13); });
}

void work(const char* name) {
  pthread_setname_np(pthread_self(), name);
  text::Index index;
  std::vector<unsigned> scores;
  for (unsigned i = 0, seed = 1; i < 200'000; i++) {
    seed = seed * 1103515245 + 12345;
    index.add(std::to_string(seed % 50'000), static_cast<int>(i));
    scores.push_back(seed);
  }
  rank(scores);
  result = index.size();
}

void watch() {
  pthread_setname_np(pthread_self(), "spare");
  std::unique_lock<std::mutex> lock(door);
  finished.wait(lock, [] { return is_finished; });
}

int main() {
  std::thread spare(watch);
  std::thread first(work, "worker-1");
  std::thread second(work, "worker-2");
  first.join();
  second.join();
  {
    const std::scoped_lock lock(door);
    is_finished = true;
  }
  finished.notify_one();
  spare.join();
}
