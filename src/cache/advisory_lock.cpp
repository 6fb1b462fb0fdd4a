#include "cache/advisory_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "cache/files.hpp"
#include "support/interrupt.hpp"

namespace semtune::core {
namespace {

constexpr double longest_wait_seconds = 120;

}  // namespace

AdvisoryLock::AdvisoryLock(const std::filesystem::path& cache, const std::string& subject,
                           const Deadline& deadline, const Log& log,
                           const std::function<bool()>& is_done)
    : path_(cache / "locks" / (hash_of(subject) + ".lock")) {
  if (cache.empty()) return;
  const Deadline patience(std::min(longest_wait_seconds, deadline.seconds_left() / 2));
  try {
    make_folders(path_.parent_path());
    for (int turn = 0; !try_to_take() && !patience.passed(); ++turn) {
      if (turn == 0) log.info("waiting for another process");
      // It polls more slowly as it goes on, to spare a file server that has many waiting.
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::min(1.0, 0.01 + patience.seconds_spent() / 10)));
      stop_if_interrupted();
      if (is_done && is_done()) return;
    }
  } catch (const Error& error) {
    log.debug(fmt::format("going ahead without a lock: {}", error.what()));
  }
}

bool AdvisoryLock::try_to_take() {
  File file(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0664),
            path_);
  if (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return false;
    const int reason = errno;
    unlink(path_.c_str());
    errno = reason;
    fail_with_errno("lock " + path_.string());
  }
  // The last holder may have removed it since it was opened.
  struct stat status{};
  if (fstat(file.descriptor(), &status) != 0 || status.st_nlink == 0) return false;
  lock_.emplace(std::move(file));
  return true;
}

AdvisoryLock::~AdvisoryLock() {
  if (lock_) unlink(path_.c_str());
}

}  // namespace semtune::core
