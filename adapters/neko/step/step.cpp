#include "neko/step/step.hpp"

namespace semtune::neko {

Kernel add_geometry(Kernel kernel, const Space& space, Inputs& inputs) {
  const std::string_view geometry = kernel.op->own.geometry;
  kernel.is_affine = space.affine != nullptr && !geometry.empty();
  if (kernel.is_affine) inputs.push_back(space.affine);
  for (const char array : kernel.is_affine ? "" : geometry) {
    if (array == 'M') inputs.insert(inputs.end(), space.metrics.begin(), space.metrics.end());
    if (array == 'G') inputs.insert(inputs.end(), space.g.begin(), space.g.end());
    if (array == 'B') inputs.push_back(space.mass);
  }
  return kernel;
}

Step::Step(Adapter& adapter, Backend backend, const Callbacks& callbacks, void* const* stream)
    : adapter_(&adapter),
      backend_(backend),
      callbacks_(callbacks),
      stream_(stream),
      buffers_(work_arrays, DeviceBuffer(adapter.device())) {}

void Step::launch(const Plan& plan, std::int64_t count, const Outputs& outputs,
                  const Inputs& inputs) const {
  adapter::apply(plan, count, outputs, inputs, stream());
  adapter_->phases().count_launch(plan, count);
}

void Step::apply(const Kernel& kernel, const Space& space, const Outputs& outputs,
                 const Inputs& inputs) const {
  launch(plan_of(kernel, space), std::int64_t{space.elements} * count_per_element(kernel), outputs,
         inputs);
  if (kernel.op->takes_list) count_passes(space, *static_cast<const double*>(inputs.back()));
}

void Step::put_aside(const std::function<void()>& work) {
  is_aside_ = true;
  work();
  is_aside_ = false;
}

void Step::apply_with_geometry(Kernel kernel, const Space& space, const Outputs& outputs,
                               Inputs inputs) const {
  kernel = add_geometry(kernel, space, inputs);
  apply(kernel, space, outputs, inputs);
}

void Step::join(const Space& space, const Outputs& arrays) const {
  const auto join_own = [&](const Outputs& some) {
    count_passes(space, 2.0 * static_cast<double>(some.size()));
    joiner().join_own(space.gather_scatter.own, some, Combining::sum);
  };
  if (!exchanges_nodes() && arrays.size() == 3) return join_own(arrays);
  // Neko has one buffer, so the arrays go one by one.
  for (void* array : arrays) join_shared(space, array, [&] { join_own({array}); });
}

void Step::join_shared(const Space& space, void* array,
                       const std::function<void()>& while_they_travel) const {
  if (!exchanges_nodes()) return while_they_travel();
  const auto& [nekos, own, shared] = space.gather_scatter;
  callbacks_.expect(nekos);
  joiner().gather_shared(shared, array, Combining::sum);
  callbacks_.send(nekos, stream());
  while_they_travel();
  callbacks_.receive(nekos, stream());
  joiner().scatter_shared(shared, array);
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
