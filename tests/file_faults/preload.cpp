// Preloaded into a program, this watches and spoils its use of the files under FILE_FAULTS_UNDER.
//   FILE_FAULTS_LOG  gets a line for each operation: the MPI rank, or 0, and the call
//   FILE_FAULTS      hidden (no file can be read), full, killed (half way through a write),
//                    read-only, or no-locks
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>

namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Logs the call if the path is watched, and returns the fault that is due.
std::string fault_for(const char* call, const std::string& path) {
  const std::string under = setting("FILE_FAULTS_UNDER");
  if (under.empty() || !path.starts_with(under)) return {};
  const std::string rank = setting("OMPI_COMM_WORLD_RANK");
  const std::string line = (rank.empty() ? "0" : rank) + " " + call + "\n";
  const long log = syscall(SYS_openat, AT_FDCWD, setting("FILE_FAULTS_LOG").c_str(),
                           O_WRONLY | O_APPEND | O_CREAT, 0600);
  syscall(SYS_write, log, line.data(), line.size());
  syscall(SYS_close, log);
  return setting("FILE_FAULTS");
}

std::string path_of(int descriptor) {
  std::array<char, 4096> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return readlink(link.c_str(), path.data(), path.size() - 1) > 0 ? path.data() : "";
}

template <class Result = int, class... Args>
Result real(const char* name, Args... args) {
  return reinterpret_cast<Result (*)(Args...)>(dlsym(RTLD_NEXT, name))(args...);
}

int refuse(int reason) {
  errno = reason;
  return -1;
}

template <class... Args>
int changing(const char* call, const char* path, Args... args) {
  return fault_for(call, path) == "read-only" ? refuse(EROFS) : real(call, path, args...);
}

template <class... Args>
int looking(const char* call, const char* path, Args... args) {
  fault_for(call, path);
  return real(call, path, args...);
}

}  // namespace

// Under names of their own, clear of the headers' declarations.
#define REPLACE(name, result, ...)                                                 \
  [[gnu::visibility("default")]] result replaced_##name(__VA_ARGS__) __asm(#name); \
  result replaced_##name(__VA_ARGS__)

REPLACE(open, int, const char* path, int flags, unsigned mode) {
  if ((flags & O_CREAT) != 0) return changing("open", path, flags, mode);
  return fault_for("open", path) == "hidden" ? refuse(ENOENT) : real("open", path, flags, mode);
}
REPLACE(openat, int, int folder, const char* path, int flags, unsigned mode) {
  fault_for("openat", path);
  return real("openat", folder, path, flags, mode);
}
REPLACE(access, int, const char* path, int mode) { return looking("access", path, mode); }
REPLACE(stat, int, const char* path, void* status) { return looking("stat", path, status); }
REPLACE(mkdir, int, const char* path, unsigned mode) { return changing("mkdir", path, mode); }
REPLACE(rename, int, const char* from, const char* to) { return changing("rename", from, to); }
REPLACE(unlink, int, const char* path) { return changing("unlink", path); }

REPLACE(fsync, int, int descriptor) {
  fault_for("fsync", path_of(descriptor));
  return real("fsync", descriptor);
}
REPLACE(flock, int, int descriptor, int how) {
  return fault_for("flock", path_of(descriptor)) == "no-locks" ? refuse(ENOSYS)
                                                               : real("flock", descriptor, how);
}
REPLACE(write, long, int descriptor, const void* bytes, std::size_t size) {
  const std::string fault = fault_for("write", path_of(descriptor));
  const bool spoilt = fault == "full" || fault == "killed";
  const long written = syscall(SYS_write, descriptor, bytes, spoilt ? size / 2 : size);
  if (fault == "killed") raise(SIGKILL);
  return spoilt ? refuse(ENOSPC) : written;
}
