#include "neko/sum_entries.hpp"

#include "model/reals.hpp"
#include "support/never_destroyed.hpp"

namespace semtune::neko {

using namespace core;

void take_glsc3_many(Adapter& adapter, const Call& call, void* h, const void* w, const void* v,
                     const void* mult, int count, int values) {
  constexpr NekoKernel kernel{"dot_many", 1};
  if (may_use_device_mpi())
    return leave_to_neko(adapter, call, "this Neko may add over ranks inside it");
  if (count < 1 || count > max_listed_vectors)
    return leave_to_neko(adapter, call, "semtune does not serve its count");
  if (!adapter.has_plan(kernel, values))
    return leave_to_neko(adapter, call, "its kernel is not stored");

  // Like Neko's own buffer, it serves one call at a time.
  static auto& buffer = *never_destroyed<DeviceBuffer>(adapter.device());
  void* stream = *call.main_stream;
  const auto ours = [&] {
    std::vector<double> sums(count);
    void* on_device = buffer.with_room_for(max_listed_vectors * sizeof(double), stream);
    const double length = count;
    adapter.apply(kernel, values, {on_device}, {w, mult, v, &length}, stream);
    adapter.device().copy(sums.data(), on_device, count * sizeof(double), Direction::to_host,
                          stream);
    adapter.device().synchronize(stream);
    const std::string reals = bytes_of(sums, call.precision);
    std::memcpy(h, reals.data(), reals.size());
  };
  serve(
      adapter, call, stream,
      [&] { return Touched{{{.data = h, .values = count, .on_host = true}}, {{w, values}}}; },
      ours);
}

}  // namespace semtune::neko
