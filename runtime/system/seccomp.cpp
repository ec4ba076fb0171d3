#include "runtime/system/seccomp.h"

#include "runtime/base/text.h"
#include "runtime/system/filter_program.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

template <uint32_t... kNumbers>
Filter& allowList() {
  static constexpr struct {
    sock_filter load = BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr));
    sock_filter rules[sizeof...(kNumbers)][2] = {
        {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kNumbers, 0, 1),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}...};
  } kProgram;
  static constinit Filter filter = {nullptr, &kProgram.load, sizeof kProgram / sizeof(sock_filter),
                                    false, false};
  return filter;
}

Filter* filters;

bool allPermit(const SystemCall& call) {
  for (const Filter* filter = load(filters); filter != nullptr; filter = filter->next) {
    if (load(filter->is_in_force) && !filter->permits(call)) return false;
  }
  return true;
}

// The fields of a process's status file.
class Status {
 public:
  explicit Status(const char* path) { text_[readFile(path, text_, sizeof text_ - 1)] = '\0'; }

  // 0 if there is none.
  uint32_t number(const char* label) const {
    for (const char* at = text_; *at != '\0'; at++) {
      const char* digit = *at == '\n' ? after(at + 1, label) : nullptr;
      if (digit == nullptr) continue;
      uint32_t value = 0;
      for (; *digit >= '0' && *digit <= '9'; digit++) value = value * 10 + (*digit - '0');
      return value;
    }
    return 0;
  }

  // Before Linux 5.9 they are not counted, and there is only the mode.
  uint32_t filters() const { return number("Seccomp:\t") + number("Seccomp_filters:\t"); }

  bool nameBegins(const char* start) const {
    const char* name = after(text_, "Name:\t");
    return name != nullptr && after(name, start) != nullptr;
  }

 private:
  char text_[4096];
};

// These start any service or container, under filters that are meant for any program.
bool isManager(const Status& status) {
  return status.nameBegins("systemd\n") || status.nameBegins("containerd-shim") ||
         status.nameBegins("conmon\n");
}

[[gnu::noinline]] bool isLauncher(uint32_t pid, uint32_t filters) {
  Text<32> path;
  const Status status(((path << "/proc/").number(pid) << "/status").string());
  return status.number("Pid:\t") != 0 && status.filters() < filters && !isManager(status);
}

}  // namespace

bool Filter::permits(const SystemCall& call) const {
  seccomp_data data;
  data.nr = static_cast<int>(call.number);
  data.arch = kAuditArchitecture;
  data.instruction_pointer = reinterpret_cast<uintptr_t>(makeIfPermitted);
  copyBytes(data.args, call.arguments, sizeof data.args);
  const uint32_t action = FilterMachine(data).run(program, size) & SECCOMP_RET_ACTION_FULL;
  return action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG;
}

Filter& copyFilter(const sock_filter* program, size_t size) {
  auto* filter = reinterpret_cast<Filter*>(mapMemory(sizeof(Filter) + size * sizeof *program));
  if (filter == nullptr) return unknownFilter();
  copyBytes(filter + 1, program, size * sizeof *program);
  filter->program = reinterpret_cast<const sock_filter*>(filter + 1);
  filter->size = size;
  return *filter;
}

Filter& strictFilter() { return allowList<SYS_read, SYS_write, SYS_exit, SYS_rt_sigreturn>(); }

Filter& unknownFilter() { return allowList<SYS_write, SYS_mmap, SYS_munmap>(); }

void enforce(Filter& filter) {
  store(filter.is_in_force, true);
  if (!exchange(filter.is_listed, true)) push(filters, &filter);
  store(filters_permit, allPermit);
}

Launch enforceLaunchersFilter() {
  const Status own("/proc/self/status");
  const bool is_confined = own.filters() != 0 && isLauncher(own.number("PPid:\t"), own.filters());
  if (is_confined) {
    enforce(allowList<SYS_openat, SYS_read, SYS_write, SYS_close, SYS_mmap, SYS_munmap>());
  }
  return {own.number("Pid:\t"), is_confined};
}

}  // namespace pathprof::rt
