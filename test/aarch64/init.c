// The first process of the machine that in-linux starts. It waits for a job, runs its program, and
// hands the results back. Files come from and go to the host's folder by semihosting.
//
// /job holds strings that end in nulls: the time, the folder, the arguments, an empty one, and the
// variables.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { kOpen = 1, kClose = 2, kWrite = 5, kRead = 6, kExit = 0x18 };
enum { kForReading = 1, kForWriting = 5, kHasEnded = 0x20026 };

static char bytes[1 << 16];

static long ask_host(long operation, long first, long second, long third) {
  const long words[] = {first, second, third};
  register long x0 __asm__("x0") = operation;
  register const long* x1 __asm__("x1") = words;
  __asm__ volatile("hlt #0xf000" : "+r"(x0) : "r"(x1) : "memory");
  return x0;
}

static long open_on_host(const char* name, long mode) {
  return ask_host(kOpen, (long)name, mode, (long)strlen(name));
}

static int run_job(void) {
  static char* strings[1024];
  const long size = read(open("/job", O_RDONLY | O_CLOEXEC), bytes, sizeof bytes);
  char **next = strings, **variables = NULL;
  for (char* at = bytes; at < bytes + size; at += strlen(at) + 1) {
    *next++ = *at != '\0' ? at : NULL;
    if (*at == '\0') variables = next;
  }
  const long now = atol(strings[0]);
  clock_settime(CLOCK_REALTIME, &(struct timespec){now / 1000000000, now % 1000000000});
  chdir(strings[1]);
  const pid_t child = fork();
  if (child == 0) {
    freopen("/dev/null", "r", stdin), freopen("/stdout", "w", stdout);
    freopen("/stderr", "w", stderr);
    execve(strings[2], strings + 2, variables);
    _exit(127);
  }
  // What it has left running may yet write.
  int status = 0, each;
  for (pid_t ended; (ended = wait(&each)) > 0;) {
    if (ended == child) status = each;
  }
  return status;
}

int main(void) {
  mount("proc", "/proc", "proc", 0, NULL);
  mount("dev", "/dev", "devtmpfs", 0, NULL);
  memset(bytes, 0, sizeof bytes);  // The host cannot bring a page in.
  ask_host(kClose, open_on_host("ready", kForWriting), 0, 0);

  long hosts;
  while ((hosts = open_on_host("in.tar", kForReading)) < 0) usleep(1000);
  FILE* tar = popen("tar xf -", "w");
  for (long left; (left = ask_host(kRead, hosts, (long)bytes, sizeof bytes)) != sizeof bytes;) {
    fwrite(bytes, 1, sizeof bytes - left, tar);
  }
  pclose(tar);

  const int status = run_job();
  dprintf(creat("/status", 0600), "%d", status);

  hosts = open_on_host("out.tar", kForWriting);
  tar = popen("tar cf - . /stdout /stderr /status", "r");
  memset(bytes, 0, sizeof bytes);
  for (long size; (size = (long)fread(bytes, 1, sizeof bytes, tar)) > 0;) {
    ask_host(kWrite, hosts, (long)bytes, size);
  }
  ask_host(kExit, kHasEnded, 0, 0);
}
