#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "support/deadline.hpp"
#include "support/file.hpp"
#include "support/log.hpp"

namespace semtune::core {

// Makes the other processes that share a cache wait. Nothing depends on it: where there is
// no cache, no locking, or a holder that outlasts the wait, the caller goes ahead without it. The
// system drops the lock of a process that dies.
class AdvisoryLock {
 public:
  // The wait also ends, without the lock, once `is_done` says that the holder has done the work.
  // Those who wait then go on together, and not one after another.
  AdvisoryLock(const std::filesystem::path& cache, const std::string& subject,
               const Deadline& deadline, const Log& log, const std::function<bool()>& is_done = {});
  AdvisoryLock(const AdvisoryLock&) = delete;
  AdvisoryLock& operator=(const AdvisoryLock&) = delete;
  ~AdvisoryLock();

 private:
  // Returns false if another process holds it.
  bool try_to_take();

  std::filesystem::path path_;
  std::optional<File> lock_;
};

}  // namespace semtune::core
