// The entries of the mock Neko. Its own have plain loops, and count their calls.
#pragma once

#include "adapters/neko/mock/arrays.hpp"

// clang-format off
#define MOCK_ELEMENT_ENTRIES(X)                                                      \
  X(ax_helm) X(ax_helm_vector) X(ax_helm_stress_vector) X(opgrad) X(dudxyz) X(conv1) \
  X(cdtp) X(lambda2) X(convect_scalar)
#define MOCK_OTHER_ENTRIES(X)                                                    \
  X(gather_kernel) X(scatter_kernel) X(tnsr3d) X(fdm_do_fast) X(schwarz_toext3d) \
  X(schwarz_toreg3d) X(schwarz_extrude) X(glsc3) X(glsc3_many) X(project_on) X(project_ortho)
// clang-format on

// Every argument is a pointer, and those that an entry does not take do no harm. Nor does the
// result, which only glsc3 has.
#define EIGHT(form, x) \
  form(x##0), form(x##1), form(x##2), form(x##3), form(x##4), form(x##5), form(x##6), form(x##7)
#define ALL_ARGUMENTS(form) EIGHT(form, a), EIGHT(form, b), EIGHT(form, c), EIGHT(form, d)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define AS_PARAMETER(name) const void* name
using NekoEntry = double(ALL_ARGUMENTS(AS_PARAMETER));

#define DECLARE_ENTRY(name) \
  extern "C" [[gnu::visibility("default")]] NekoEntry hip_##name, cuda_##name;
MOCK_ELEMENT_ENTRIES(DECLARE_ENTRY)
MOCK_OTHER_ENTRIES(DECLARE_ENTRY)

using RuntimesCopy = int(void* to, const void* from, std::size_t bytes, int kind, void* stream);
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] RuntimesCopy hipMemcpyAsync, cudaMemcpyAsync;

namespace mock_neko {

using Arguments = std::array<const void*, 32>;

// Calls the hip_ or the cuda_ form, as Neko's Fortran does.
double call(const std::string& entry, const Arguments& arguments);

// Names the arguments of an element operator.
struct ElementEntry {
  std::string name;
  std::string op;  // semtune's name for it
  Words arguments;
};

const std::vector<ElementEntry>& element_entries();

// Holds what a test sets in the mock, and what the mock has seen.
struct State {
  // A second rank is the mirror image of this one, and has the same values.
  int ranks = 1;
  bool other_rank_finds_difference = false;
  // Neko's own schwarz_extrude is out by this part.
  double error = 0;
  // Its own entries then only keep their arguments.
  bool reads_nothing = false;

  int own_calls = 0;
  int sums_over_ranks = 0;
  Arguments latest_arguments{};
  const void* stream_of_latest_sum = nullptr;
};

inline State state;

// Does what MPI's maximum does to the measures of a check, in which the first output's
// difference and scale follow a flag.
inline void largest_over_ranks(double* measures) {
  if (state.other_rank_finds_difference) measures[1] = measures[2];
}

}  // namespace mock_neko
