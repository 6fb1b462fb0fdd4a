#include "support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>
#include <mutex>
#include <set>

#include "support/never_destroyed.hpp"

namespace semtune::core {
namespace {

// Holds where messages go, and which warnings have been given.
struct Destination {
  Destination() {
    console.set_pattern("semtune: %l: %v");
    console.set_level(spdlog::level::debug);
  }

  std::mutex mutex;
  // The logger is never registered, so that the caller's own spdlog set-up neither sees it nor
  // changes it.
  spdlog::logger console{"semtune", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  semtune_log_callback callback = nullptr;
  void* user_data = nullptr;
  std::set<std::string> warned;
};

Destination& destination() {
  static auto& instance = *never_destroyed<Destination>();
  return instance;
}

void write(semtune_log_level level, spdlog::level::level_enum console_level,
           const std::string& message) {
  Destination& to = destination();
  const std::scoped_lock lock(to.mutex);
  if (level == SEMTUNE_LOG_WARN && !to.warned.insert(message).second) return;
  if (to.callback != nullptr) {
    to.callback(level, message.c_str(), to.user_data);
  } else {
    to.console.log(console_level, spdlog::string_view_t(message));
  }
}

}  // namespace

void Log::warn(const std::string& message) const {
  if (level_ != LogLevel::off) write(SEMTUNE_LOG_WARN, spdlog::level::warn, message);
}

void Log::info(const std::string& message) const {
  if (level_ >= LogLevel::info) write(SEMTUNE_LOG_INFO, spdlog::level::info, message);
}

void Log::debug(const std::string& message) const {
  if (level_ == LogLevel::debug) write(SEMTUNE_LOG_DEBUG, spdlog::level::debug, message);
}

void Log::progress(std::string_view stage, std::size_t done, std::size_t total) const {
  if (progress_) {
    progress_(stage, done, total);
  } else if (done == 0) {
    info(fmt::format("{} ({})", stage, total));
  }
}

void set_log_callback(semtune_log_callback callback, void* user_data) {
  Destination& to = destination();
  const std::scoped_lock lock(to.mutex);
  to.callback = callback;
  to.user_data = user_data;
}

}  // namespace semtune::core
