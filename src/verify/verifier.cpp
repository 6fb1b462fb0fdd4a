#include "verify/verifier.hpp"

#include <algorithm>

#include "support/interrupt.hpp"

namespace semtune::core {

Verifier::Verifier(const Device& device, const Signature& signature, const TestData& data)
    : device_(device) {
  for (const TestSize& size : data.sizes())
    array_sets_.push_back(make_test_arrays(device, signature, data, size));
}

Verdict Verifier::check(const LoadedKernel& kernel) {
  stop_if_interrupted();
  Verdict all;
  for (const auto& arrays : array_sets_) {
    Verdict verdict = arrays->check(kernel);
    if (!verdict.ok()) return verdict;
    all.error = std::max(all.error, verdict.error);
    all.output_hash = hash_of(all.output_hash + verdict.output_hash);
  }
  return all;
}

void Verifier::synchronize() {
  for (const auto& arrays : array_sets_) device_.synchronize(arrays->queue().stream());
}

}  // namespace semtune::core
