// Runs Neko's gather and scatter of a rank's own nodes. The scatter follows its gather directly and
// nothing else reads what was gathered, so the gather does both in one pass.
#pragma once

#include "neko/program.hpp"

namespace semtune::neko {

// Holds the arguments of gather_kernel, under Neko's names. GatherTables says what they mean.
struct GatherArguments {
  void* v;
  int m, o;
  const void* dg;
  void* u;
  int n;
  const void* gd;
  int nb;
  const void *b, *bo;
  int op;
  void* stream;
};

void take_gather(Adapter& adapter, const Call& call, const GatherArguments& arguments);
void take_scatter(const Call& call, const void* u);

}  // namespace semtune::neko
