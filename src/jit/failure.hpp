// Tells the failures that would happen again from those that might not.
#pragma once

#include <cstdint>
#include <string_view>

namespace semtune::core {

enum class FailureCause : std::uint8_t {
  kernel,         // The compiler or the device refused this kernel.
  circumstances,  // The work was killed, or ran short of memory, disk space or processes.
  crash           // The compiler crashed or hung, which may be for either reason.
};

// Goes by the words of the message, since compilers report the fate of their own child processes in
// no other way. Workers run in the C locale, so the words are English.
FailureCause cause_of_failure(std::string_view message);

}  // namespace semtune::core
