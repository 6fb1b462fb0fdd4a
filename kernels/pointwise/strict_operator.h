// Includes a user's source for the check of its declaration. The warnings that point to an
// undefined or a lost result are errors here, since the plain loops run the same function and would
// agree.
#pragma once

#if defined(SEMTUNE_NVIDIA)
// In turn: a division by zero, a shift that is negative or too far, an expression with no effect, a
// subscript out of range, a variable that is not set, a missing return, and a local's address.
#pragma nv_diag_error 39, 62, 63, 174, 175, 549, 117, 940, 1056
#else
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Warray-bounds"
#pragma GCC diagnostic error "-Wdiv-by-zero"
#pragma GCC diagnostic error "-Wreturn-type"
#pragma GCC diagnostic error "-Wsequence-point"
#pragma GCC diagnostic error "-Wshift-count-negative"
#pragma GCC diagnostic error "-Wshift-count-overflow"
#pragma GCC diagnostic error "-Wuninitialized"
#pragma GCC diagnostic error "-Wunused-value"
#if defined(__clang__)
#pragma GCC diagnostic error "-Wreturn-stack-address"
// The optimiser can follow a value only through code that it has inlined.
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#else
#pragma GCC diagnostic error "-Waggressive-loop-optimizations"
#pragma GCC diagnostic error "-Wmaybe-uninitialized"
#pragma GCC diagnostic error "-Wreturn-local-addr"
#endif
#endif

// This kernel is never run, so the address does not matter. The string stays in the binary unless
// the optimiser can rule the store out.
// NOLINTBEGIN(bugprone-macro-parentheses): the message is pasted into a string.
#define SEMTUNE_PROVE(condition, message)                                 \
  ((condition) ? void()                                                   \
               : void(*reinterpret_cast<const char* volatile*>(1 << 16) = \
                          "semtune-finding:unproved:" message))
// NOLINTEND(bugprone-macro-parentheses)

#include "operator.h"

#if defined(SEMTUNE_NVIDIA)
#pragma nv_diag_default 39, 62, 63, 174, 175, 549, 117, 940, 1056
#else
#if defined(__clang__)
#pragma clang attribute pop
#endif
#pragma GCC diagnostic pop
#endif
