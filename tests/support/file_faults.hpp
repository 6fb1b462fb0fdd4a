#pragma once

#include "support/sandbox.hpp"

namespace semtune::test {

// The programs that the work starts meet this fault in the cache (file_faults/preload.cpp). Returns
// their operations on it.
inline Words with_file_faults(Sandbox& box, const std::string& fault,
                              const std::function<void()>& work) {
  write_file(box.path("operations"), "");
  // An emulator of a GPU may be preloaded too.
  const std::string before = core::environment("LD_PRELOAD");
  box.set("LD_PRELOAD", FILE_FAULTS_LIBRARY + (" " + before));
  box.set("FILE_FAULTS_UNDER", box.cache());
  box.set("FILE_FAULTS_LOG", box.path("operations"));
  box.set("FILE_FAULTS", fault);
  work();
  box.set("LD_PRELOAD", before);
  return core::split(read_file(box.path("operations")), '\n');
}

}  // namespace semtune::test
