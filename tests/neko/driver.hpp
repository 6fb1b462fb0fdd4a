#pragma once

#include "model/keywords.hpp"

// It makes the calls, so it is the part that has to be linked with the adapter's flags.
[[gnu::visibility("default")]] int call_adapter(int argc, char** argv);

namespace mock_neko {

void call_entries(semtune::core::Precision precision);
void call_step(semtune::core::Precision precision);

}  // namespace mock_neko
