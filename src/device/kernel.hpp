#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "device/plan_arrays.hpp"
#include "model/workload.hpp"

namespace semtune::core {

// This is the base of a kernel that is ready to run: one of the library's, or a user's.
class LoadedKernel {
 public:
  LoadedKernel() = default;
  LoadedKernel(LoadedKernel&&) = default;
  LoadedKernel& operator=(LoadedKernel&&) = default;
  virtual ~LoadedKernel() = default;
};

// Launches a loaded kernel on any number of elements. It must not outlive its device.
class Kernel final : public LoadedKernel {
 public:
  Kernel(const Device& device, const Binary& binary, const std::string& name, Schedule schedule,
         Signature signature, const Workload& workload,
         std::shared_ptr<const PlanArrays> plan_arrays);

  // `arrays` has the caller's outputs, and then the caller's inputs. Tables may follow, in the
  // place of the plan's.
  void launch(std::int64_t elements, std::span<void* const> arrays, void* stream,
              DeviceChecks checks = {}, CallShape shape = {}) const;

  // Takes the extents and the tables of one mesh. An element's share of each array stays as it was.
  void rebind(Signature signature, std::shared_ptr<const PlanArrays> plan_arrays) {
    signature_ = std::move(signature);
    plan_arrays_ = std::move(plan_arrays);
  }

  // Takes the strides that the caller has given, in the place of the tuner's.
  void take_given_strides() {
    for (ArraySpec& array : signature_.arrays) {
      if (array.given_strides) array = array.as_given();
    }
  }

  [[nodiscard]] const Signature& signature() const { return signature_; }

 private:
  void launch_piece(KernelArguments& arguments, void* stream) const;
  void launch_node_sums(KernelArguments& arguments, const Signature& sized, void* stream) const;

  std::unique_ptr<Module> module_;
  std::unique_ptr<Module> node_sums_;  // null unless an output is summed to the nodes
  Schedule schedule_;
  Signature signature_;
  std::shared_ptr<const PlanArrays> plan_arrays_;
  std::int64_t piece_elements_;
  int compute_units_;
  bool takes_shape_;  // its argument has more than the arrays and the checks
};

// The most elements for one launch, where work can be cut into pieces. Such kernels index with 32
// bits, so a piece covers at most 2 GiB of any array that is cut with it. HIP counts a grid's
// threads in 32 bits too.
std::int64_t elements_per_piece(const Schedule& schedule, const Signature& signature);

}  // namespace semtune::core
