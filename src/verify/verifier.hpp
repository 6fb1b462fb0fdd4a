#pragma once

#include "verify/device_arrays.hpp"

namespace semtune::core {

// Checks kernels at every size that their test data asks for.
class Verifier {
 public:
  Verifier(const Device& device, const Signature& signature, const TestData& data);

  // Gives the first fault, or else the largest error and a hash of all the outputs.
  Verdict check(const LoadedKernel& kernel);
  // Throws if a kernel has faulted the device.
  void synchronize();

 private:
  const Device& device_;
  std::vector<std::unique_ptr<TestArrays>> array_sets_;
};

}  // namespace semtune::core
