#pragma once

#include <semtune/semtune.h>
#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>  // fmt::join, from fmt 11 on

#include <stdexcept>
#include <string>
#include <utility>

namespace semtune::core {

// Reports a failure, with the status that the C interface returns for it.
class Error : public std::runtime_error {
 public:
  Error(semtune_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] semtune_status status() const noexcept { return status_; }

 private:
  semtune_status status_;
};

template <class... Args>
[[noreturn]] void fail(semtune_status status, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(status, fmt::format(format, std::forward<Args>(args)...));
}

// Reports errno, after the action that set it.
[[noreturn]] void fail_with_errno(const std::string& action);

}  // namespace semtune::core
