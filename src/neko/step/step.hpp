// What the parts of a time step work with.
#pragma once

#include "model/reals.hpp"
#include "neko/adapter.hpp"
#include "neko/device_buffer.hpp"
#include "neko/step/fortran.hpp"

namespace semtune::neko {

inline std::int64_t points_of(const Space& space) { return points_in(space.elements, space.lx); }

// Launches kernels on Neko's main stream, and owns the work arrays. One thread uses it at a time.
class Step {
 public:
  // Conjugate gradients takes the first three for each system, and the multigrid the last six.
  static constexpr int work_arrays = 9;

  Step(Adapter& adapter, const Callbacks& callbacks, void* const* stream)
      : adapter_(&adapter), callbacks_(callbacks), stream_(stream) {
    for (int n = 0; n <= work_arrays; ++n) buffers_.emplace_back(adapter.device());
  }

  [[nodiscard]] const core::Device& device() const { return adapter_->device(); }
  [[nodiscard]] core::Precision precision() const { return adapter_->precision(); }
  [[nodiscard]] const Callbacks& neko() const { return callbacks_; }
  [[nodiscard]] void* stream() const { return *stream_; }

  void apply(const core::NekoKernel& kernel, const Space& space, const Outputs& outputs,
             const Inputs& inputs) const {
    adapter_->apply(kernel, space.elements, outputs, inputs, stream());
  }
  void apply(std::string_view op, const Space& space, const Outputs& outputs,
             const Inputs& inputs) const {
    apply({op, space.lx}, space, outputs, inputs);
  }

  void join(const Space& space, void* array) const {
    callbacks_.join(space.gather_scatter, array, static_cast<int>(points_of(space)));
  }

  void clear(const Space& space, void* array) const {
    device().fill(array, 0, points_of(space) * core::real_bytes(precision()), stream());
  }

  // The array keeps its values only while no larger one of that number is asked for.
  void* work_array(int number, std::int64_t values) {
    return buffers_.at(number).with_room_for(values * core::real_bytes(precision()), stream());
  }

  double* scalars(std::size_t count) {
    return static_cast<double*>(buffers_.back().with_room_for(count * sizeof(double), stream()));
  }

 private:
  Adapter* adapter_;
  Callbacks callbacks_;
  void* const* stream_;
  std::vector<DeviceBuffer> buffers_;
};

}  // namespace semtune::neko
