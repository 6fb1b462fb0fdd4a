#pragma once

#include "support/sandbox.hpp"

namespace semtune::test {

// The first argument is the precision.
inline core::Finished call_as_neko(Words arguments) {
  arguments.insert(arguments.begin(),
                   fs::path(SEMTUNE_PROGRAM).replace_filename("neko_driver_" + arguments.front()));
  return core::run_process(arguments);
}

}  // namespace semtune::test
