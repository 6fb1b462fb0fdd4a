#include "neko/step/step.hpp"

namespace semtune::neko {

Step::Step(Adapter& adapter, Backend backend, const Callbacks& callbacks, void* const* stream)
    : adapter_(&adapter),
      backend_(backend),
      callbacks_(callbacks),
      stream_(stream),
      buffers_(work_arrays, DeviceBuffer(adapter.device())),
      scalars_on_device_(adapter.device().allocate(scalar_bytes)),
      scalars_on_host_(adapter.device().allocate(scalar_bytes, Place::host)) {
  device().fill(scalars_on_device(), 0, scalar_bytes, *stream);
}

void Step::join(const Space& space, const Outputs& arrays) const {
  const Joiner joiner{*adapter_, backend_, stream()};
  const auto& [nekos, own, shared] = space.gather_scatter;
  const bool has_other_ranks = callbacks_.send != nullptr;
  if (!has_other_ranks && arrays.size() == 3) return joiner.join_own(own, arrays, Combining::sum);

  // Neko has one buffer, so the arrays go one by one. A rank joins its own nodes while the shared
  // ones travel.
  for (void* array : arrays) {
    if (has_other_ranks) {
      callbacks_.expect(nekos);
      joiner.gather_shared(shared, array, Combining::sum);
      callbacks_.send(nekos);
    }
    joiner.join_own(own, {array}, Combining::sum);
    if (has_other_ranks) {
      callbacks_.receive(nekos);
      joiner.scatter_shared(shared, array);
    }
  }
}

void Step::sum_over_ranks(void* on_device, void* on_host, std::size_t bytes) const {
  const bool through_host = sums_pass_through_host();
  if (through_host) device().copy(on_host, on_device, bytes, Direction::to_host, stream());
  // MPI knows nothing of streams.
  device().synchronize(stream());
  callbacks_.sum_over_ranks(static_cast<double*>(through_host ? on_host : on_device),
                            static_cast<int>(bytes / sizeof(double)));
  if (through_host) device().copy(on_device, on_host, bytes, Direction::to_device, stream());
}

}  // namespace semtune::neko
