#include "neko/entries/tensor_entries.hpp"

#include "neko/entries/matrix.hpp"

namespace semtune::neko {
namespace {

bool is_served(int lx) { return lx >= min_lx && lx <= max_lx; }

// On more points Neko's own kernels end the program, and its tnsr3d for CUDA is wrong.
bool neko_can_run(const Call& call) { return std::max(call.work.lx, call.work.to_lx) <= 14; }

// Only an interpolation between two of Neko's spaces is recognised. Its filters have other
// matrices, which it may overwrite while they stay allocated.
std::optional<Kernel> kernel_with(const MatrixCopies& copies, int from, int to,
                                  Precision precision) {
  const Values& matrix = copies[0];
  for (const std::size_t other : {1, 2}) {
    if (!agree(matrix, transposed(copies[other], from), precision)) return std::nullopt;
  }
  const bool rises = from < to;
  const auto [lx, lxd] = std::minmax(from, to);
  for (const Basis quadrature : {Basis::gauss, Basis::gll}) {
    const std::vector<double> known = interpolation_matrix(Basis::gll, lx, quadrature, lxd);
    if (agree(Values(known.data(), known.size()), rises ? matrix : transposed(matrix, to),
              precision)) {
      return Kernel{.op = rises ? &kernels::interpolate : &kernels::interpolate_transposed,
                    .lx = lx,
                    .lxd = lxd,
                    .quadrature = quadrature};
    }
  }
  return std::nullopt;
}

// Remembers which kernel the matrices at some addresses call for.
class Interpolations {
 public:
  std::optional<Kernel> kernel_for(const Adapter& adapter, const Call& call,
                                   const std::array<const void*, 3>& matrices) {
    const auto& [name, from, to] = call.work;
    const std::scoped_lock lock(mutex_);
    const auto key = std::pair(matrices, call.work);
    if (const auto known = recognised_.find(key); known != recognised_.end()) {
      const MatrixCopies::State state = known->second.copies.look(adapter, *call.main_stream);
      if (state == MatrixCopies::State::same) return known->second.kernel;
      if (known->second.kernel) refuse_if_unnoticed(state);
    }
    MatrixCopies copies(adapter, regions(matrices, std::int64_t{1} * from * to), *call.main_stream);
    const std::optional<Kernel> kernel = kernel_with(copies, from, to, call.precision);
    recognised_.insert_or_assign(key, Recognised{std::move(copies), kernel});
    return kernel;
  }

 private:
  // The kernel is empty for matrices that are left to Neko.
  struct Recognised {
    MatrixCopies copies;
    std::optional<Kernel> kernel;
  };

  std::mutex mutex_;
  std::map<std::pair<std::array<const void*, 3>, Work>, Recognised> recognised_;
};

void take(Adapter& adapter, const Call& call, const Kernel& kernel, int elements,
          const Region& output, const Region& field, const Inputs& inputs, void* stream) {
  if (elements == 0) return;
  if (neko_can_run(call) && neko_runs_alone()) {
    call.nekos_own();
  } else if (!is_served(kernel.lx) || kernel.lxd > max_lx) {
    leave_to_neko(adapter, call, "semtune does not serve its size");
  } else if (output.data == inputs.front()) {
    leave_to_neko(adapter, call, "its output is its input");
  } else if (!adapter.has_plan(kernel, elements)) {
    leave_to_neko(adapter, call, "its kernel is not stored");
  } else {
    const auto launch = [&] {
      adapter.apply(kernel, elements, {const_cast<void*>(output.data)}, inputs, stream);
    };
    serve(adapter, call,
          {call.work, stream, [&] { return Touched{{output}, {field}}; }, launch,
           neko_can_run(call)});
  }
}

}  // namespace

void take_tnsr3d(Adapter& adapter, const Call& call, void* v, const void* u,
                 const std::array<const void*, 3>& matrices, int elements) {
  static auto& interpolations = never_destroyed<Interpolations>();
  const auto& [name, from, to] = call.work;
  const auto kernel = is_served(from) && is_served(to) && from != to
                          ? interpolations.kernel_for(adapter, call, matrices)
                          : std::nullopt;
  if (kernel) {
    const std::int64_t compared = adapter.ledger().elements_to_compare(elements);
    take(adapter, call, *kernel, elements, {v, points_in(compared, to)},
         {u, points_in(compared, from)}, {u}, *call.main_stream);
  } else {
    leave_to_neko(adapter, call, "its matrices are no interpolation between two spaces");
  }
}

void take_fdm(Adapter& adapter, const Call& call, void* e, const void* r, const void* s,
              const void* d, int elements, void* stream) {
  const std::int64_t points = points_in(elements, call.work.lx);
  take(adapter, call, {&kernels::fdm, call.work.lx}, elements, {e, points}, {r, points}, {r, s, d},
       stream);
}

void take_toext(Adapter& adapter, const Call& call, void* extended, const void* plain, int elements,
                void* stream) {
  const int lx = call.work.lx;
  take(adapter, call, {.op = &kernels::add_layer, .lx = lx, .lxd = lx + 2}, elements,
       {extended, points_in(elements, lx + 2)}, {plain, points_in(elements, lx)}, {plain}, stream);
}

void take_toreg(Adapter& adapter, const Call& call, void* plain, const void* extended, int elements,
                void* stream) {
  const int lx = call.work.lx;
  take(adapter, call, {.op = &kernels::strip_layer, .lx = lx, .lxd = lx + 2}, elements,
       {plain, points_in(elements, lx)}, {extended, points_in(elements, lx + 2)}, {extended},
       stream);
}

void take_extrude(Adapter& adapter, const Call& call, const Layer& to, const Layer& from,
                  int elements, void* stream) {
  const bool is_within = to.array == from.array;
  const Operation* op = nullptr;
  if (is_within && to.depth == 0 && from.depth == 2) op = &kernels::face_from_inside;
  if (is_within && to.depth == 2 && from.depth == 0) op = &kernels::face_to_inside;
  if (!is_within && to.depth == 0 && from.depth == 0) op = &kernels::face_from_other;
  if (op == nullptr || call.work.lx < 4)
    return leave_to_neko(adapter, call, "semtune does not serve its layers");
  const double keep = values_of(to.factor, 1, call.precision)[0];
  const double taken = values_of(from.factor, 1, call.precision)[0];
  const std::int64_t points = points_in(elements, call.work.lx);
  // Each of the three kernels gets checks of its own.
  Call named = call;
  named.work.name = op->name;
  take(adapter, named, {op, call.work.lx}, elements, {to.array, points}, {from.array, points},
       is_within ? Inputs{&keep, &taken} : Inputs{from.array, &keep, &taken}, stream);
}

}  // namespace semtune::neko
