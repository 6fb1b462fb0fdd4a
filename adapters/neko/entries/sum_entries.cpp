#include "neko/entries/sum_entries.hpp"

#include <algorithm>
#include <cmath>

namespace semtune::neko {
namespace {

// These are the numbers of Neko's device_mpi_op.h.
enum Reduction : std::uint8_t { sum_of_ranks = 0, largest_of_ranks = 1 };

void reduce_over_ranks(void* on_host, std::size_t count, std::size_t bytes, Reduction reduction) {
  static auto* const allreduce =
      nekos_function<void(void*, int, int, int)>("device_mpi_allreduce_inplace");
  allreduce(on_host, static_cast<int>(count), static_cast<int>(bytes), reduction);
}

// Holds memory of the host that kernels write and copies read with no wait. Like Neko's own
// buffer, it serves one call at a time.
struct Staging {
  using Row = std::array<double, longest_list>;
  Row sums;
  std::array<Row, 2> coefficients;
};

Staging& staging(const Adapter& adapter) {
  static const auto& memory = never_destroyed<std::shared_ptr<void>>(
      adapter.device().allocate(sizeof(Staging), Place::host));
  return *static_cast<Staging*>(memory.get());
}

// Waits for this rank's sums.
Values sums_on_host(Adapter& adapter, const Operation& op, const Inputs& inputs, int count,
                    int values, void* stream) {
  double* sums = staging(adapter).sums.data();
  adapter.apply({&op, 1}, values, {sums}, inputs, stream);
  adapter.device().synchronize(stream);
  return {sums, static_cast<std::size_t>(count)};
}

// Every rank has to call MPI as often as the others. So `ours` makes the calls that Neko's own
// entry makes, and a rank that lacks a kernel still takes part in the checks.
void serve_with_other_ranks(Adapter& adapter, const Call& call,
                            std::initializer_list<const Operation*> needed, int values,
                            void* stream, const std::function<Touched()>& touched,
                            const std::function<void()>& ours) {
  if (neko_runs_alone()) return call.nekos_own();
  const bool has_plans = std::ranges::all_of(
      needed, [&](const Operation* op) { return adapter.has_plan({op, 1}, values); });
  if (!has_plans && !adapter.ledger().will_check(call.work))
    return leave_to_neko(adapter, call, "its kernel is not stored");
  const auto largest = [](std::span<double> measures) {
    reduce_over_ranks(measures.data(), measures.size(), sizeof(double), largest_of_ranks);
  };
  serve(adapter, call,
        {call.work, stream, touched, has_plans ? ours : call.nekos_own, true, largest});
}

// Finishes sums with Neko's own function, since only that knows how this build adds over ranks:
// with device MPI, NCCL or NVSHMEM, or not at all. It needs them in Neko's own buffer.
class NekosFinish {
 public:
  explicit NekosFinish(Backend backend)
      : make_room_(nekos_function<void(int)>(prefixed(backend, "redbuf_check_alloc"))),
        finish_(nekos_function<Finish>(prefixed(backend, "global_reduce_add"))),
        buffer_(static_cast<void* const*>(nekos_symbol("bufred_d"))) {}

  [[nodiscard]] void* buffer_for(int count) const {
    make_room_(count);
    return *buffer_;
  }

  [[nodiscard]] Values of_buffer(const Adapter& adapter, int count, void* stream) const {
    void* finished = staging(adapter).sums.data();
    finish_(finished, *buffer_, count, stream);
    return values_of(finished, count, adapter.precision());
  }

  [[nodiscard]] Values of(const Adapter& adapter, const Values& sums, void* stream) const {
    const auto count = static_cast<int>(sums.size());
    void* reals = staging(adapter).coefficients[0].data();
    store_reals(sums, reals, adapter.precision());
    adapter.device().copy(buffer_for(count), reals, count * real_bytes(adapter.precision()),
                          Direction::to_device, stream);
    return of_buffer(adapter, count, stream);
  }

 private:
  using Finish = void(void* on_host, void* on_device, int count, void* stream);

  void (*make_room_)(int);
  Finish* finish_;
  void* const* buffer_;
};

// The first input is the one that a check disturbs.
void take_sums(Adapter& adapter, const Call& call, const Operation& op, const Region& sums,
               const Inputs& inputs, int values, void* stream) {
  static const NekosFinish finish(call.backend);
  // If it adds nothing, the kernel writes straight to the host, since on a coarse grid a copy takes
  // as long as the kernel. Every rank comes here with its first sum.
  static const bool adds_other_ranks = finish.of(adapter, {1.0}, stream)[0] > 1;
  const auto count = static_cast<int>(sums.values);
  const auto finished = [&] {
    if (adds_other_ranks && call.precision == Precision::f64) {
      adapter.apply({&op, 1}, values, {finish.buffer_for(count)}, inputs, stream);
      return finish.of_buffer(adapter, count, stream);
    }
    const Values own = sums_on_host(adapter, op, inputs, count, values, stream);
    return adds_other_ranks ? finish.of(adapter, own, stream) : own;
  };
  serve_with_other_ranks(
      adapter, call, {&op}, values, stream,
      [&] { return Touched{{sums}, {{inputs.front(), values}}}; },
      [&] { store_reals(finished(), const_cast<void*>(sums.data), call.precision); });
}

// Orthogonalises twice, as Neko does. The host has to wait for MPI in each round, so it works out
// the coefficients too. That lets x take both rounds' in one pass over the solutions.
class GramSchmidt {
 public:
  GramSchmidt(Adapter& adapter, const Projection& given, void* stream)
      : adapter_(adapter), given_(given), stream_(stream) {}

  // The first `used` vectors are taken out of b, and x gets `sign` times their solutions. It
  // returns the products of the first round.
  Values run(int used, double sign) {
    Values first = products();
    add(given_.b, -first, given_.right_hand_sides, used, 0);
    const Values second = products();
    add(given_.b, -second, given_.right_hand_sides, used, 0);
    add(given_.x, sign * (first + second), given_.solutions, used, 1);
    return first;
  }

 private:
  Values products() {
    const double length = given_.count;
    const Precision precision = adapter_.precision();
    Staging::Row reals{};
    store_reals(sums_on_host(adapter_, kernels::dot_many,
                             {given_.b, given_.mult, given_.solutions, &length}, given_.count,
                             given_.values, stream_),
                reals.data(), precision);
    reduce_over_ranks(reals.data(), given_.count, real_bytes(precision), sum_of_ranks);
    return values_of(reals.data(), given_.count, precision);
  }

  // A row is not written again until the host has waited for the stream.
  void add(void* to, const Values& factors, const void* vectors, int used, int row) {
    if (used == 0) return;
    void* reals = staging(adapter_).coefficients.at(row).data();
    store_reals(factors, reals, adapter_.precision());
    adapter_.device().copy(given_.coefficients, reals, used * real_bytes(adapter_.precision()),
                           Direction::to_device, stream_);
    const double length = used;
    adapter_.apply({&kernels::axpy_many, 1}, given_.values, {to},
                   {given_.coefficients, vectors, &length}, stream_);
  }

  Adapter& adapter_;
  const Projection& given_;
  void* stream_;
};

bool is_left_for_its_count(Adapter& adapter, const Call& call, int count) {
  if (count >= 1 && count <= longest_list) return false;
  leave_to_neko(adapter, call, "semtune does not serve its count");
  return true;
}

void take_projection(Adapter& adapter, const Call& call, const Projection& given,
                     const std::function<void(GramSchmidt&)>& ours) {
  if (is_left_for_its_count(adapter, call, given.count)) return;
  void* stream = *call.main_stream;
  GramSchmidt rounds(adapter, given, stream);
  const auto touched = [&] {
    return Touched{regions({given.b, given.x}, given.values), regions({given.b}, given.values)};
  };
  serve_with_other_ranks(adapter, call, {&kernels::dot_many, &kernels::axpy_many}, given.values,
                         stream, touched, [&] { ours(rounds); });
}

}  // namespace

void take_glsc3(Adapter& adapter, const Call& call, void* sum, const void* a, const void* b,
                const void* c, int values, void* stream) {
  take_sums(adapter, call, kernels::dot3, {sum, 1}, {a, b, c}, values, stream);
}

void take_glsc3_many(Adapter& adapter, const Call& call, void* h, const void* w, const void* v,
                     const void* mult, int count, int values, void* stream) {
  if (is_left_for_its_count(adapter, call, count)) return;
  const double length = count;
  take_sums(adapter, call, kernels::dot_many, {h, count}, {w, mult, v, &length}, values, stream);
}

void take_project_on(Adapter& adapter, const Call& call, const Projection& projection) {
  take_projection(adapter, call, projection, [&](GramSchmidt& rounds) {
    adapter.device().fill(projection.x, 0, projection.values * real_bytes(call.precision),
                          *call.main_stream);
    rounds.run(projection.count, 1);
  });
}

void take_project_ortho(Adapter& adapter, const Call& call, const Projection& projection,
                        void* norm) {
  take_projection(adapter, call, projection, [&](GramSchmidt& rounds) {
    const int last = projection.count - 1;
    store_reals({std::sqrt(rounds.run(last, -1)[last])}, norm, call.precision);
  });
}

}  // namespace semtune::neko
