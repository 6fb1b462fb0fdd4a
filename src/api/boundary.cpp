#include "api/boundary.hpp"

#include <new>
#include <string>

namespace semtune::core {
namespace {

thread_local std::string stored_error;
thread_local const char* last_error = "";

semtune_status remember(semtune_status status, const char* message) noexcept {
  try {
    stored_error = message;
    last_error = stored_error.c_str();
  } catch (const std::bad_alloc&) {
    last_error = "the host is out of memory";
  }
  return status;
}

}  // namespace

semtune_status report_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return remember(error.status(), error.what());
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
