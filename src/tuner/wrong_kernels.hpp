// Remembers the kernels that have given a wrong value. The cause may be a race, which passes most
// checks, so such a kernel is never tried again. It is known by its machine code and its launches,
// since a new compile or another strategy may give the same.
#pragma once

#include <optional>
#include <string>

#include "tuner/context.hpp"

namespace semtune::core {

// The note is kept in the process and in the writable cache. If the reference is the caller's, that
// may be what is wrong, and the note lasts only as long as the context unless it is confirmed.
void note_fault(const Request& request, Context& context, const Binary& binary,
                const Schedule& schedule, const std::string& fault);

// Keeps those notes for good, once it is clear that the reference is not to blame.
void confirm_faults(Context& context);

std::optional<std::string> earlier_fault(const Request& request, const Context& context,
                                         const Binary& binary, const Schedule& schedule);

}  // namespace semtune::core
