#pragma once

#include <string>

namespace semtune::core {

// Owns a shared library that is loaded from bytes, with no file on disk. It keeps no descriptor
// open, and all that have the same bytes share one copy.
class HostLibrary {
 public:
  explicit HostLibrary(const std::string& code);
  HostLibrary(const HostLibrary&) = delete;
  HostLibrary& operator=(const HostLibrary&) = delete;
  ~HostLibrary();

  // Throws if it has none of that name.
  [[nodiscard]] void* symbol(const char* name) const;

 private:
  const std::string* code_ = nullptr;  // in the table of loaded libraries
  void* handle_ = nullptr;
};

}  // namespace semtune::core
