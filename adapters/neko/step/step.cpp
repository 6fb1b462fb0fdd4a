#include "neko/step/step.hpp"

namespace semtune::neko {

Step::Step(Adapter& adapter, Backend backend, const Callbacks& callbacks, void* const* stream)
    : adapter_(&adapter),
      backend_(backend),
      callbacks_(callbacks),
      stream_(stream),
      buffers_(work_arrays, DeviceBuffer(adapter.device())) {}

void Step::apply(const Kernel& kernel, const Space& space, const Outputs& outputs,
                 const Inputs& inputs) const {
  adapter_->apply(kernel, space.elements, outputs, inputs, stream());
  Phases& phases = adapter_->phases();
  if (!phases.is_timing()) return;
  phases.count_launch(adapter_->plan_of(kernel, space.elements),
                      std::int64_t{space.elements} * count_per_element(kernel));
  if (kernel.op->takes_list) count_passes(space, *static_cast<const double*>(inputs.back()));
}

void Step::put_aside(const std::function<void()>& work) {
  is_aside_ = true;
  work();
  is_aside_ = false;
}

void Step::apply_with_geometry(Kernel kernel, const Space& space, const Outputs& outputs,
                               Inputs inputs) const {
  kernel.is_affine = space.affine != nullptr;
  if (kernel.is_affine) inputs.push_back(space.affine);
  for (const char array : kernel.is_affine ? "" : kernel.op->own.geometry) {
    if (array == 'M') inputs.insert(inputs.end(), space.metrics.begin(), space.metrics.end());
    if (array == 'G') inputs.insert(inputs.end(), space.g.begin(), space.g.end());
    if (array == 'B') inputs.push_back(space.mass);
  }
  apply(kernel, space, outputs, inputs);
}

void Step::apply_helmholtz(const Space& space, const Uniform& uniform, const Outputs& results,
                           const Inputs& fields, double* energies) const {
  Outputs outputs = results;
  for (std::size_t n = 0; n < results.size(); ++n) outputs.push_back(energies + n);
  apply_with_geometry(results.size() == 1 ? kernels::helmholtz_one : kernels::helmholtz_three,
                      space, outputs, inputs_from(fields, &uniform.h1, &uniform.h2));
}

void Step::join(const Space& space, const Outputs& arrays) const {
  const Joiner joiner{*adapter_, backend_, stream()};
  const auto& [nekos, own, shared] = space.gather_scatter;
  const bool exchanges = callbacks_.send != nullptr;
  count_passes(space, 2.0 * static_cast<double>(arrays.size()));
  if (!exchanges && arrays.size() == 3) return joiner.join_own(own, arrays, Combining::sum);

  // Neko has one buffer, so the arrays go one by one. A rank joins its own nodes while the shared
  // ones travel.
  for (void* array : arrays) {
    if (exchanges) {
      callbacks_.expect(nekos);
      joiner.gather_shared(shared, array, Combining::sum);
      callbacks_.send(nekos, stream());
    }
    joiner.join_own(own, {array}, Combining::sum);
    if (exchanges) {
      callbacks_.receive(nekos, stream());
      joiner.scatter_shared(shared, array);
    }
  }
}

const void* Step::masked_copy(const Space& space, void* conditions, const void* array, int number) {
  if (conditions == nullptr) return array;
  void* masked = work_array(number, points_of(space));
  copy(space, masked, array);
  mask(conditions, masked);
  return masked;
}

void Step::sum_over_ranks(void* on_device, void* on_host, std::size_t bytes) const {
  if (!has_other_ranks()) return;
  const bool through_host = sums_pass_through_host();
  if (through_host) device().copy(on_host, on_device, bytes, Direction::to_host, stream());
  // MPI knows nothing of streams.
  device().synchronize(stream());
  callbacks_.sum_over_ranks(static_cast<double*>(through_host ? on_host : on_device),
                            static_cast<int>(bytes / sizeof(double)));
  if (through_host) device().copy(on_device, on_host, bytes, Direction::to_device, stream());
}

void Step::bring_to_host(const void* on_device, void* on_host, std::size_t bytes) const {
  if (sums_pass_through_host()) return;
  device().copy(on_host, on_device, bytes, Direction::to_host, stream());
  device().synchronize(stream());
}

}  // namespace semtune::neko
