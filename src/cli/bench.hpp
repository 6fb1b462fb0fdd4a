// What the commands that time kernels share.
#pragma once

#include <optional>

#include "cli/tasks.hpp"
#include "support/json.hpp"
#include "tuner/bench.hpp"

namespace semtune::cli {

// Gives nothing if --points was not given.
std::optional<std::int64_t> points_to_time(const Flags& flags);

std::int64_t elements_to_time(const core::Request& request, const core::Target& target,
                              std::optional<std::int64_t> points);

core::Json bench_row(const core::Request& request, const core::DeviceInfo& device,
                     const core::Benchmark& result);

}  // namespace semtune::cli
