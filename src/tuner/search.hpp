// From candidates to a decision: verify, calibrate, race, choose.
#pragma once

#include <filesystem>

#include "tuner/job.hpp"

namespace semtune::core {

struct Decision {
  Entry entry;
  Binary binary;
  std::filesystem::path file;  // empty if it is in no cache
  bool provisional = false;    // a lack of time or memory cut it short, so no cache may keep it
};

// Throws SEMTUNE_NO_MEMORY if the class does not fit.
Decision search(Job& job, int size_class);

// One strategy, verified and not timed. On a device too full even for that, it warns and goes on.
Decision adopt(Job& job, const Strategy& strategy, const Key& key);

}  // namespace semtune::core
