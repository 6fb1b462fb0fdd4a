#pragma once

#include <string>

#include "support/file.hpp"

namespace semtune::core {

// Owns a shared library that is loaded from bytes, with no file on disk.
class HostLibrary {
 public:
  explicit HostLibrary(const std::string& code);
  HostLibrary(const HostLibrary&) = delete;
  HostLibrary& operator=(const HostLibrary&) = delete;
  ~HostLibrary();

  // Throws if it has none of that name.
  [[nodiscard]] void* symbol(const char* name) const;

 private:
  File file_;
  void* handle_ = nullptr;
};

}  // namespace semtune::core
