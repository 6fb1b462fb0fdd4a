#include "cli/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace semtune::cli {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

// A message takes the bar's line, and the bar comes back under it.
void print_over_bar(semtune_log_level level, const char* message, void* /*user_data*/) {
  std::cerr << erase_line << "semtune: " << (level == SEMTUNE_LOG_WARN ? "warning: " : "")
            << message << '\n';
}

}  // namespace

Progress::Progress(std::string title, core::LogLevel level)
    : title_(std::move(title)),
      level_(level),
      terminal_(level != core::LogLevel::off && isatty(STDERR_FILENO) == 1 &&
                core::environment("TERM") != "dumb") {
  if (terminal_) core::set_log_callback(print_over_bar, nullptr);
}

Progress::~Progress() {
  if (terminal_) std::cerr << erase_line;
}

core::Log Progress::log() {
  return core::Log(level_, [this](auto stage, auto done, auto total, auto note) {
    show(stage, done, total, note);
  });
}

void Progress::show(std::string_view stage, std::size_t done, std::size_t total,
                    std::string_view note) {
  constexpr std::size_t width = 20;
  if (terminal_) {
    const std::string bar(width * done / std::max<std::size_t>(total, 1), '#');
    std::cerr << fmt::format("{}{}: {:<9} [{:.<{}}] {}/{} {}", erase_line, title_, stage, bar,
                             width, done, total, note.substr(0, note.find(" with")));
  } else if (!note.empty() && level_ != core::LogLevel::off && next_line_.passed()) {
    std::cerr << fmt::format("{}: {} {}/{}, {}\n", title_, stage, done, total, note);
    next_line_ = core::Deadline(seconds_between_lines);
  } else if (done == 0 && level_ != core::LogLevel::off) {
    std::cerr << fmt::format("{}: {} {}{} kernel{}\n", title_, stage,
                             stage == "searching" ? "up to " : "", total, total == 1 ? "" : "s");
  }
}

void Progress::finish(std::string_view result) {
  if (level_ == core::LogLevel::off) return;
  std::cerr << fmt::format("{}{}: {}\n", terminal_ ? erase_line : "", title_, result);
}

}  // namespace semtune::cli
