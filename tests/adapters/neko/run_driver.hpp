#pragma once

#include "support/sandbox.hpp"

namespace semtune::test {

// Runs one of the programs that play Neko.
inline core::Finished run_as_neko(const std::string& program, Words arguments) {
  arguments.insert(arguments.begin(), fs::path(SEMTUNE_PROGRAM).replace_filename(program));
  return core::run_process(arguments);
}

// The first argument is the precision, of the mock and of the adapter.
inline core::Finished call_as_neko(const Words& arguments) {
  return run_as_neko("neko_driver_" + arguments.front(), arguments);
}

inline core::Finished succeeded(const core::Finished& finished) {
  INFO(finished.output << finished.errors);
  REQUIRE(finished.exit_status == 0);
  return finished;
}

}  // namespace semtune::test

#define NEEDS_UNTUNED_STAND_IN(box, arch) \
  NEEDS_STAND_IN(box, arch);              \
  (box).set("SEMTUNE_MODE", "no-tune")
