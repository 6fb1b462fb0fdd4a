// What the source of a QFunction may use of libCEED, and how the operator's function calls it.
#pragma once

#define CEED_RUNNING_JIT_PASS 1
#define CEED_QFUNCTION(name) inline int name
#define CEED_QFUNCTION_HELPER inline
#define CEED_QFUNCTION_ATTR
#define CEED_QFUNCTION_HELPER_ATTR
#define CEED_Q_VLA 1
#define CEED_EPSILON (sizeof(CeedScalar) == 8 ? 1e-16 : 6e-8)
#define CeedPragmaSIMD
#define restrict __restrict__
#if !defined(NULL)
#define NULL nullptr
#endif

// libCEED accepts what these warn of. A function that serves several dimensions reads past its
// inputs, in the branches that its context never takes.
#if defined(__CUDACC_RTC__)
#pragma nv_diag_suppress 174, 175, 549
#else
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wunused-value"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#endif

namespace qfunction {

using CeedScalar = real;
using CeedInt = int;
using CeedInt8 = signed char;
using CeedSize = ptrdiff_t;
constexpr int CEED_ERROR_SUCCESS = 0;  // NOLINT(readability-identifier-naming): it is libCEED's

// This is defined after the QFunction's source, whose macros must not reach the rest.
inline int semtune_call(const void* context, const real* const* in, real* const* out);

}  // namespace qfunction

// Holds the bytes of a context.
template <int Words>
struct Context {
  uint64_t words[Words];
};

// The optimiser cannot know which byte is watched, so it can prove this only of a QFunction that
// writes none.
template <int Words>
inline bool leaves_alone(Context<Words> context, const real* const* in, real* const* out) {
  const volatile unsigned any = 0;
  const unsigned char* const watched =
      reinterpret_cast<const unsigned char*>(&context) + any % sizeof(context);
  const unsigned char before = *watched;
  qfunction::semtune_call(&context, in, out);
  return *watched == before;
}
