// Each scene calls some entries as Neko does, and throws if a value is wrong.
#pragma once

#include "adapters/neko/mock/mesh.hpp"

// It makes the calls, so it is the part that has to be linked with the adapter's flags.
[[gnu::visibility("default")]] int run_scene(int argc, char** argv);

namespace mock_neko {

// Prints the name, and whether one of Neko's own kernels has run since the last such line.
void report(const std::string& name);

// LX OPERATOR BASIS...: calls an element operator, or `all`, with each basis in turn. A basis is
// gll, gauss, own, or mixed, which is an error.
void call_element_operators(const Words& arguments);

// These take no arguments, and report each call.
void call_tensor_entries(const Words& arguments);
void call_gather_scatter(const Words& arguments);

// [RANKS]: calls the sums and the projection, and reports each call.
void call_sums(const Words& arguments);

// Copies a small array to the host six times, and then a large one, and reports each copy.
void copy_to_host(const Words& arguments);

// Calls one entry of each sort at a size that Neko's own kernel does not have.
void call_beyond_nekos_sizes(const Words& arguments);

// ENTRY CALLS: overwrites the matrix of dudxyz or tnsr3d after so many calls, and calls again.
void overwrite_matrix(const Words& arguments);

// INPUT...: calls one entry for each input, and prints how often Neko's own kernel has run in it.
// An input is random, zeros or nan. From the word `wrong` on, Neko's own is out by a part in a
// million.
void call_for_checks(const Words& arguments);

// ENTRY...: calls these with addresses that cannot be read, all of which must reach Neko's own.
void call_with_poison(const Words& arguments);

}  // namespace mock_neko
