#include "neko/sum_entries.hpp"

#include "model/reals.hpp"
#include "support/never_destroyed.hpp"

namespace semtune::neko {

namespace {

using namespace core;

// The first input is the one that a check disturbs.
void take_sums(Adapter& adapter, const Call& call, std::string_view op, const Region& sums,
               const Inputs& inputs, int values) {
  const NekoKernel kernel{op, 1};
  if (may_use_device_mpi())
    return leave_to_neko(adapter, call, "this Neko may add over ranks inside it");
  if (!adapter.has_plan(kernel, values))
    return leave_to_neko(adapter, call, "its kernel is not stored");

  // The kernel writes its sums straight to the host, since on a coarse grid a copy would take as
  // long as the kernel. Like Neko's own buffer, this one serves one call at a time.
  static const auto& buffer = *never_destroyed<std::shared_ptr<void>>(
      adapter.device().allocate_on_host(max_listed_vectors * sizeof(double)));
  void* stream = *call.main_stream;
  const auto ours = [&] {
    auto* doubles = static_cast<double*>(buffer.get());
    adapter.apply(kernel, values, {doubles}, inputs, stream);
    adapter.device().synchronize(stream);
    const std::string reals = bytes_of(std::span(doubles, sums.values), call.precision);
    std::memcpy(const_cast<void*>(sums.data), reals.data(), reals.size());
  };
  serve(adapter, call, stream, [&] { return Touched{{sums}, {{inputs.front(), values}}}; }, ours);
}

}  // namespace

void take_glsc3(Adapter& adapter, const Call& call, void* sum, const void* a, const void* b,
                const void* c, int values) {
  take_sums(adapter, call, "dot3", {.data = sum, .values = 1, .on_host = true}, {a, b, c}, values);
}

void take_glsc3_many(Adapter& adapter, const Call& call, void* h, const void* w, const void* v,
                     const void* mult, int count, int values) {
  if (count < 1 || count > max_listed_vectors)
    return leave_to_neko(adapter, call, "semtune does not serve its count");
  const double length = count;
  take_sums(adapter, call, "dot_many", {.data = h, .values = count, .on_host = true},
            {w, mult, v, &length}, values);
}

}  // namespace semtune::neko
