#include "api/boundary.hpp"

#include <pthread.h>

#include <cstdlib>
#include <cstring>
#include <new>
#include <system_error>

namespace semtune::core {
namespace {

thread_local const char* last_error = "";

// The key owns each thread's message. A thread_local string would not do: the main thread's is
// destroyed before the exit handlers run, and they may call the library.
pthread_key_t error_key() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    const int error = pthread_key_create(&created, [](void* message) {
      last_error = "";
      std::free(message);
    });
    if (error != 0) throw std::bad_alloc();
    return created;
  }();
  return key;
}

semtune_status remember(semtune_status status, const char* message) noexcept try {
  void* const earlier = pthread_getspecific(error_key());
  std::unique_ptr<char, void (*)(void*)> copy(strdup(message), std::free);
  if (!copy || pthread_setspecific(error_key(), copy.get()) != 0) throw std::bad_alloc();
  last_error = copy.release();
  std::free(earlier);
  return status;
} catch (const std::bad_alloc&) {
  last_error = "the host is out of memory";
  return status;
}

}  // namespace

semtune_status report_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return remember(error.status(), error.what());
  } catch (const Interrupted& error) {
    return remember(SEMTUNE_INTERRUPTED, error.what());
  } catch (const std::bad_alloc&) {
    return remember(SEMTUNE_NO_MEMORY, "the host is out of memory");
  } catch (const std::system_error& error) {
    return remember(SEMTUNE_RUNTIME_ERROR, error.what());
  } catch (const std::exception& error) {
    return remember(SEMTUNE_INTERNAL_ERROR, error.what());
  } catch (...) {
    return remember(SEMTUNE_INTERNAL_ERROR, "an exception of unknown type");
  }
}

}  // namespace semtune::core

const char* semtune_last_error() { return semtune::core::last_error; }

void semtune_set_last_error(const char* message) {
  semtune::core::remember(SEMTUNE_SUCCESS, message != nullptr ? message : "");
}

const char* semtune_version() { return SEMTUNE_VERSION; }

void semtune_set_log_callback(semtune_log_callback callback, void* user_data) {
  semtune::core::guarded([&] { semtune::core::set_log_callback(callback, user_data); });
}

semtune_status semtune_log(const semtune_options* options, int level, const char* message) {
  using namespace semtune::core;
  return guarded([&] {
    if (level < SEMTUNE_LOG_WARN || level > SEMTUNE_LOG_DEBUG)
      fail(SEMTUNE_BAD_ARGUMENT, "level is {}, which is no semtune_log_level", level);
    const Log log(options_of(options).resolve_only(option_named("log")).log);
    log.relay(static_cast<semtune_log_level>(level), required(message, "message"));
  });
}
