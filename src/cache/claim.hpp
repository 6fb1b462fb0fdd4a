#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "model/deadline.hpp"
#include "model/log.hpp"
#include "runtime/file.hpp"

namespace semtune::core {

// Asks the other processes that share a cache to wait their turn. It is a courtesy: where there is
// no cache, no locking, or a holder that outlasts the wait, the caller goes ahead without it. The
// system drops the lock of a process that dies.
class Claim {
 public:
  // The wait also ends, without the lock, once `is_done` says that the holder has done the work.
  // Those who wait then go on together, and not one after another.
  Claim(const std::filesystem::path& cache, const std::string& subject, const Deadline& deadline,
        const Log& log, const std::function<bool()>& is_done = {});
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

 private:
  // False if another process holds it.
  bool try_to_take();

  std::filesystem::path path_;
  std::optional<File> lock_;
};

}  // namespace semtune::core
