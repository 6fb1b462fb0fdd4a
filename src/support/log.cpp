#include "support/log.hpp"

#include <pthread.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>
#include <mutex>
#include <set>

#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// Holds where messages go, and which warnings have been given. ProcessLock guards it.
struct Destination {
  Destination() {
    console.set_pattern("semtune: %l: %v");
    console.set_level(spdlog::level::debug);
  }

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

std::mutex one_message_at_a_time;
thread_local bool in_log_function = false;

// Keeps other threads out of the log function, unless this thread is in it and does so already.
std::unique_lock<std::mutex> lock_log_function() {
  return in_log_function ? std::unique_lock<std::mutex>() : std::unique_lock(one_message_at_a_time);
}

// A fork cannot wait for this lock, since the log function may be waiting for the forking thread.
[[gnu::constructor]] void free_log_function_in_children() {
  pthread_atfork(nullptr, nullptr, [] {
    if (!in_log_function) std::construct_at(&one_message_at_a_time);
  });
}

// Marks this thread as being in the log function.
struct InLogFunction {
  InLogFunction() { in_log_function = true; }
  InLogFunction(const InLogFunction&) = delete;
  InLogFunction& operator=(const InLogFunction&) = delete;
  ~InLogFunction() { in_log_function = false; }
};

// A message that the log function itself causes goes to the console.
void write(semtune_log_level level, spdlog::level::level_enum console_level,
           const std::string& message) {
  const auto turn = lock_log_function();
  semtune_log_callback callback = nullptr;
  void* user_data = nullptr;
  {
    const ProcessLock lock;
    Destination& to = destination();
    if (level == SEMTUNE_LOG_WARN && !to.warned.insert(message).second) return;
    if (to.callback == nullptr || in_log_function)
      return to.console.log(console_level, spdlog::string_view_t(message));
    callback = to.callback;
    user_data = to.user_data;
  }
  const InLogFunction inside;
  callback(level, message.c_str(), user_data);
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
  const auto turn = lock_log_function();
  const ProcessLock lock;
  destination().callback = callback;
  destination().user_data = user_data;
}

bool is_in_log_function() { return in_log_function; }

void warn_at_exit(const std::string& message) {
  const ProcessLock lock;
  destination().console.log(spdlog::level::warn, spdlog::string_view_t(message));
}

}  // namespace semtune::core
