// A plan as bytes, so that an application can share a decision by its own means.
#pragma once

#include <string>
#include <string_view>

#include "tuner/options.hpp"
#include "tuner/plan.hpp"

namespace semtune::core {

// The bytes have a checksum line as a binary's file has, then a line with the entry, then that
// file.
std::string export_decision(const Decision& decision);

// Throws unless the bytes are whole.
Decision parse_exported(std::string_view bytes);

// Touches no file and compiles nothing. What `options` leaves unset is taken from the bytes.
// Throws, naming the difference, unless the plan suits the current device and what `options` does
// set.
Plan import_plan(std::string_view bytes, const Options& options);

}  // namespace semtune::core
