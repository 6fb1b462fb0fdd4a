#include "support/log.hpp"

#include <pthread.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>
#include <cstdlib>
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
std::atomic<bool> log_function_may_be_gone = false;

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

spdlog::level::level_enum console_level(semtune_log_level level) {
  if (level == SEMTUNE_LOG_WARN) return spdlog::level::warn;
  return level == SEMTUNE_LOG_INFO ? spdlog::level::info : spdlog::level::debug;
}

// A message that the log function itself causes goes to the console.
void write(semtune_log_level level, const std::string& message, bool to_console) {
  const auto turn = lock_log_function();
  semtune_log_callback callback = nullptr;
  void* user_data = nullptr;
  {
    const ProcessLock lock;
    Destination& to = destination();
    if (level == SEMTUNE_LOG_WARN && !to.warned.insert(message).second) return;
    if (to.callback == nullptr || in_log_function || to_console)
      return to.console.log(console_level(level), spdlog::string_view_t(message));
    callback = to.callback;
    user_data = to.user_data;
  }
  const InLogFunction inside;
  callback(level, message.c_str(), user_data);
}

}  // namespace

bool Log::lets_through(semtune_log_level level) const {
  if (level == SEMTUNE_LOG_WARN) return level_ != LogLevel::off;
  return level_ >= (level == SEMTUNE_LOG_INFO ? LogLevel::info : LogLevel::debug);
}

void Log::warn(const std::string& message) const {
  if (lets_through(SEMTUNE_LOG_WARN)) write(SEMTUNE_LOG_WARN, message, false);
}

void Log::info(const std::string& message) const {
  if (lets_through(SEMTUNE_LOG_INFO)) write(SEMTUNE_LOG_INFO, message, false);
}

void Log::debug(const std::string& message) const {
  if (lets_through(SEMTUNE_LOG_DEBUG)) write(SEMTUNE_LOG_DEBUG, message, false);
}

void Log::relay(semtune_log_level level, const std::string& message) const {
  if (lets_through(level)) write(level, message, log_function_may_be_gone);
}

void Log::progress(std::string_view stage, std::size_t done, std::size_t total,
                   std::string_view note) const {
  if (progress_) {
    progress_(stage, done, total, note);
  } else if (done == 0) {
    info(fmt::format("{} ({})", stage, total));
  }
}

void set_log_callback(semtune_log_callback callback, void* user_data) {
  // Exit handlers run in reverse, so this one runs before whatever exists now is destroyed.
  if (callback != nullptr && std::atexit([] { log_function_may_be_gone = true; }) != 0)
    log_function_may_be_gone = true;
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
