// What the source of a QFunction may use of libCEED, and how the operator's function calls it.
#pragma once

// The arguments stay in registers only if every call is inlined.
#if defined(__CUDACC_RTC__)
#define CEED_QFUNCTION_HELPER __forceinline__
#else
#define CEED_QFUNCTION_HELPER inline __attribute__((always_inline))
#endif
#define CEED_QFUNCTION(name) CEED_QFUNCTION_HELPER int name
#define CEED_RUNNING_JIT_PASS 1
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
// NOLINTBEGIN(readability-identifier-naming, performance-enum-size): these are as in libCEED.
enum CeedScalarType { CEED_SCALAR_FP32, CEED_SCALAR_FP64 };
enum CeedTransposeMode { CEED_NOTRANSPOSE, CEED_TRANSPOSE };
enum CeedNormType { CEED_NORM_1, CEED_NORM_2, CEED_NORM_MAX };
enum CeedErrorType {
  CEED_ERROR_UNSUPPORTED = -3,
  CEED_ERROR_BACKEND,
  CEED_ERROR_MAJOR,
  CEED_ERROR_SUCCESS,
  CEED_ERROR_MINOR,
  CEED_ERROR_DIMENSION,
  CEED_ERROR_INCOMPLETE,
  CEED_ERROR_INCOMPATIBLE,
  CEED_ERROR_ACCESS
};
constexpr CeedScalarType CEED_SCALAR_TYPE = sizeof(real) == 8 ? CEED_SCALAR_FP64 : CEED_SCALAR_FP32;
// NOLINTEND(readability-identifier-naming, performance-enum-size)

// This is defined after the QFunction's source, whose macros must not reach the rest.
CEED_QFUNCTION_HELPER int semtune_call(const void* context, const real* const* in,
                                       real* const* out);

}  // namespace qfunction

// Holds the bytes of a context.
template <int Words>
struct Context {
  uint64_t words[Words];
};

// The optimiser cannot know which byte is watched, so it can prove this only of a QFunction that
// writes none.
template <int Words>
CEED_QFUNCTION_HELPER bool leaves_alone(Context<Words> context, const real* const* in,
                                        real* const* out) {
  const volatile unsigned any = 0;
  const unsigned char* const watched =
      reinterpret_cast<const unsigned char*>(&context) + any % sizeof(context);
  const unsigned char before = *watched;
  qfunction::semtune_call(&context, in, out);
  return *watched == before;
}
