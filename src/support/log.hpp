#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "support/keywords.hpp"

namespace semtune::core {

enum class LogLevel : std::uint8_t { warn, off, info, debug };
inline Words words(LogLevel /*type*/) { return {"warn", "off", "info", "debug"}; }

// The note is empty, but in a search that has a best time to show.
using ProgressSink = std::function<void(std::string_view stage, std::size_t done, std::size_t total,
                                        std::string_view note)>;

// Prints the messages of one call, at that call's level.
class Log {
 public:
  explicit Log(LogLevel level = LogLevel::warn, ProgressSink progress = {})
      : level_(level), progress_(std::move(progress)) {}

  // A process gives each warning once.
  void warn(const std::string& message) const;
  void info(const std::string& message) const;
  void debug(const std::string& message) const;
  // Passes on a message of another library, whose destructors may send one after the log function's
  // data are gone. It then goes to standard error.
  void relay(semtune_log_level level, const std::string& message) const;
  void progress(std::string_view stage, std::size_t done, std::size_t total,
                std::string_view note = {}) const;

 private:
  [[nodiscard]] bool lets_through(semtune_log_level level) const;

  LogLevel level_;
  ProgressSink progress_;
};

void set_log_callback(semtune_log_callback callback, void* user_data);

// Whether this thread is running the caller's log function.
bool is_in_log_function();

// Goes to standard error in any case, since by then the log function's data may be gone.
void warn_at_exit(const std::string& message);

}  // namespace semtune::core
