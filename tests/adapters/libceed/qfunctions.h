// The QFunctions of the tests. The tests are compiled with this file, and semtune compiles it
// again.
#pragma once

#include <ceed/types.h>
#if !defined(CEED_RUNNING_JIT_PASS)
#include <cmath>
#endif

// NOLINTBEGIN(modernize-avoid-c-arrays): CEED_QFUNCTION makes an array of the file's name.

// Holds the context of all of them.
struct Law {
  CeedInt dim, components;
  CeedScalar factor;
  const CeedScalar* elsewhere;
  CeedInt failures;
};

// It couples each term of u to every other, in ways that no two directions or components share.
// The inputs are u, its gradient, the gradient of a coefficient, the weights and two stored values.
// The outputs are the terms for u and its gradient, and two values that stay at the points.
CEED_QFUNCTION(coupled)(void* context, CeedInt count, const CeedScalar* const* in,
                        CeedScalar* const* out) {
  const Law* law = static_cast<const Law*>(context);
  const CeedInt slopes = law->dim * law->components;
  for (CeedInt q = 0; q < count; ++q) {
    CeedScalar mixed = 0;
    CeedScalar scale = law->factor * in[4][q];
    for (CeedInt n = 0; n < law->components; ++n) mixed += (n + 2) * in[0][q + count * n];
    for (CeedInt n = 0; n < slopes; ++n) mixed += in[1][q + count * n] / (n + 2);
    for (CeedInt d = 0; d < law->dim; ++d) scale += sin((d + 1) * in[2][q + count * d]);
    scale *= in[3][q];
    for (CeedInt n = 0; n < law->components; ++n)
      out[0][q + count * n] = scale * (in[0][q + count * n] + mixed / (n + 3));
    for (CeedInt n = 0; n < slopes; ++n)
      out[1][q + count * n] = scale * (in[4][q + count] * in[1][q + count * n] + (n + 1) * mixed);
    out[2][q] = mixed;
    out[2][q + count] = scale;
  }
  return CEED_ERROR_SUCCESS;
}

// The rest take the values of one component to its values.
CEED_QFUNCTION(scaled)(void* context, CeedInt count, const CeedScalar* const* in,
                       CeedScalar* const* out) {
  const Law* law = static_cast<const Law*>(context);
  for (CeedInt q = 0; q < count; ++q)
    out[0][q] = (law->elsewhere != nullptr ? *law->elsewhere : law->factor) * in[0][q];
  return CEED_ERROR_SUCCESS;
}

// Random test data would leave its domain.
CEED_QFUNCTION(logarithm)(void* /*context*/, CeedInt count, const CeedScalar* const* in,
                          CeedScalar* const* out) {
  for (CeedInt q = 0; q < count; ++q) out[0][q] = log(in[0][q] - 50);
  return CEED_ERROR_SUCCESS;
}

// No test data reaches the branches of these two.
CEED_QFUNCTION(counts_failures)(void* context, CeedInt count, const CeedScalar* const* in,
                                CeedScalar* const* out) {
  for (CeedInt q = 0; q < count; ++q) {
    if (in[0][q] > 50) ++static_cast<Law*>(context)->failures;
    out[0][q] = in[0][q];
  }
  return CEED_ERROR_SUCCESS;
}

CEED_QFUNCTION(may_fail)(void* /*context*/, CeedInt count, const CeedScalar* const* in,
                         CeedScalar* const* out) {
  for (CeedInt q = 0; q < count; ++q) {
    if (in[0][q] > 50) return CEED_ERROR_MAJOR;
    out[0][q] = in[0][q];
  }
  return CEED_ERROR_SUCCESS;
}

// NOLINTEND(modernize-avoid-c-arrays)
