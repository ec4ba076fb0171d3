// A cache server with a thread for each client, and clients that load it. The commonest request is
// quick, and a few are far too slow. docs/tutorial-latency.md finds out why.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { kClients = 2, kRequests = 100000, kKeys = 4096, kValueBytes = 1024 };

struct Request {
  unsigned key;
  unsigned size;  // Of the value to store, or 0 to fetch it.
};

struct Entry {
  unsigned size;
  unsigned char value[kValueBytes];
};

static struct Entry cache[kKeys];
static unsigned long misses;
static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;

static unsigned checksum(const void* bytes, size_t size) {
  const unsigned char* data = bytes;
  unsigned sum = 0;
  for (size_t i = 0; i < size; i++) sum = sum * 31 + data[i];
  return sum;
}

// Returns the checksum of the value, by which a client knows if its own copy is stale.
__attribute__((noinline)) static unsigned handle(const struct Request* request) {
  struct Entry* entry = &cache[request->key % kKeys];
  unsigned reply;
  pthread_mutex_lock(&cache_lock);
  if (request->size > 0) {
    memset(entry->value, request->key, request->size);
    entry->size = request->size;
  }
  if (entry->size == 0) {
    misses++;
    reply = checksum(cache, sizeof cache);
  } else {
    reply = checksum(entry->value, entry->size);
  }
  pthread_mutex_unlock(&cache_lock);
  return reply;
}

static void* serve(void* connection) {
  const int socket = *(int*)connection;
  pthread_setname_np(pthread_self(), "worker");
  for (struct Request request; read(socket, &request, sizeof request) == sizeof request;) {
    const unsigned reply = handle(&request);
    if (write(socket, &reply, sizeof reply) != sizeof reply) break;
  }
  return NULL;
}

static void* load(void* connection) {
  const int socket = *(int*)connection;
  pthread_setname_np(pthread_self(), "client");
  unsigned seed = socket;
  for (int i = 0; i < kRequests; i++) {
    struct Request request = {rand_r(&seed) % kKeys, 0};
    if (request.key >= 4 && rand_r(&seed) % 10 == 0) request.size = kValueBytes;
    unsigned reply;
    if (write(socket, &request, sizeof request) < 0 || read(socket, &reply, sizeof reply) < 0)
      break;
  }
  close(socket);
  return NULL;
}

int main(void) {
  for (int key = 4; key < kKeys; key++) cache[key].size = kValueBytes;
  int sockets[kClients][2];
  pthread_t workers[kClients], clients[kClients];
  for (int i = 0; i < kClients; i++) {
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets[i]) != 0) return perror("socketpair"), 1;
    pthread_create(&workers[i], NULL, serve, &sockets[i][0]);
    pthread_create(&clients[i], NULL, load, &sockets[i][1]);
  }
  for (int i = 0; i < kClients; i++) {
    pthread_join(clients[i], NULL);
    pthread_join(workers[i], NULL);
  }
  printf("%d requests, %lu misses\n", kClients * kRequests, misses);
}
