#pragma once

#include <cstddef>
#include <string>
#include <string_view>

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
  void show(std::string_view stage, std::size_t done, std::size_t total) const;

  std::string title_;
  core::LogLevel level_;
  bool terminal_;
};

}  // namespace semtune::cli
