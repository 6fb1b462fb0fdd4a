#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/deadline.hpp"
#include "support/log.hpp"

namespace semtune::cli {

// Shows on standard error how one problem is getting on: a bar on a terminal, lines in a log.
class Progress {
 public:
  Progress(std::string title, core::LogLevel level);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // The log must not outlive this object.
  [[nodiscard]] core::Log log();
  void finish(std::string_view result);

 private:
  void show(std::string_view stage, std::size_t done, std::size_t total, std::string_view note);

  std::string title_;
  core::LogLevel level_;
  bool terminal_;
  // A log file gets a search's progress only this often.
  static constexpr double seconds_between_lines = 5;
  core::Deadline next_line_{seconds_between_lines};
};

}  // namespace semtune::cli
