#include "neko/tensor_entries.hpp"

#include "model/reals.hpp"
#include "neko/matrix.hpp"
#include "support/caller_state.hpp"
#include "support/never_destroyed.hpp"

namespace semtune::neko {
namespace {

using namespace core;

bool is_served(int lx) { return lx >= min_lx && lx <= max_lx; }

Values transposed(const Values& matrix, std::size_t rows) {
  return matrix[std::gslice(0, {rows, matrix.size() / rows}, {1, rows})];
}

// Only an interpolation between two of Neko's spaces is recognised. Its filters have other
// matrices, which it may overwrite while they stay allocated.
std::optional<NekoKernel> kernel_with(const Values& matrix, int from, int to, Precision precision) {
  const bool rises = from < to;
  const auto [lx, lxd] = std::minmax(from, to);
  for (const BasisKind quadrature : {BasisKind::gauss, BasisKind::gll}) {
    const std::vector<double> known =
        make_interpolation(make_basis(BasisKind::gll, lx).nodes, make_basis(quadrature, lxd).nodes)
            .matrix;
    if (agree(Values(known.data(), known.size()), rises ? matrix : transposed(matrix, to),
              precision)) {
      return NekoKernel{.op = rises ? "interpolate" : "interpolate_transposed",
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
  std::optional<NekoKernel> kernel_for(const Device& device, const Call& call,
                                       const std::array<const void*, 3>& matrices) {
    const auto& [name, from, to] = call.work;
    const std::scoped_lock lock(mutex_);
    const auto key = std::pair(matrices, call.work);
    const auto known = recognised_.find(key);
    if (known != recognised_.end() && known->second.copy.is_current(device))
      return known->second.kernel;

    const NeutralState neutral;
    const auto copy_of = [&](const void* matrix) {
      return MatrixCopy(
          device, matrix,
          std::size_t{1} * real_bytes(call.precision) * call.work.lx * call.work.to_lx,
          *call.main_stream);
    };
    Recognised found{.copy = copy_of(matrices[0])};
    const Values a = found.copy.values(call.precision);
    const auto is_transpose = [&](const void* matrix) {
      return agree(a, transposed(copy_of(matrix).values(call.precision), call.work.lx),
                   call.precision);
    };
    if (is_transpose(matrices[1]) && is_transpose(matrices[2]))
      found.kernel = kernel_with(a, from, to, call.precision);
    return recognised_.insert_or_assign(key, found).first->second.kernel;
  }

 private:
  // Neko makes and frees an interpolation's matrices together, so one stands for all.
  struct Recognised {
    MatrixCopy copy;
    std::optional<NekoKernel> kernel;
  };

  std::mutex mutex_;
  std::map<std::pair<std::array<const void*, 3>, Work>, Recognised> recognised_;
};

void take(Adapter& adapter, const Call& call, const NekoKernel& kernel, int elements,
          const Region& output, const Region& field, const Inputs& inputs, void* stream) {
  if (elements == 0) return;
  if (!is_served(kernel.lx) || kernel.lxd > max_lx) {
    leave_to_neko(adapter, call, "semtune does not serve its size");
  } else if (output.data == inputs.front()) {
    leave_to_neko(adapter, call, "its output is its input");
  } else if (!adapter.has_plan(kernel, elements)) {
    leave_to_neko(adapter, call, "its kernel is not stored");
  } else {
    serve(
        adapter, call, stream, [&] { return Touched{{output}, {field}}; },
        [&] { adapter.apply(kernel, elements, {const_cast<void*>(output.data)}, inputs, stream); });
  }
}

}  // namespace

void take_tnsr3d(Adapter& adapter, const Call& call, void* v, const void* u,
                 const std::array<const void*, 3>& matrices, int elements) {
  static auto& interpolations = *never_destroyed<Interpolations>();
  const auto& [name, from, to] = call.work;
  const auto kernel = is_served(from) && is_served(to) && from != to
                          ? interpolations.kernel_for(adapter.device(), call, matrices)
                          : std::nullopt;
  if (kernel) {
    take(adapter, call, *kernel, elements, {v, points_in(elements, to)},
         {u, points_in(elements, from)}, {u}, *call.main_stream);
  } else {
    leave_to_neko(adapter, call, "its matrices are no interpolation between two spaces");
  }
}

void take_fdm(Adapter& adapter, const Call& call, void* e, const void* r, const void* s,
              const void* d, int elements, void* stream) {
  const std::int64_t points = points_in(elements, call.work.lx);
  take(adapter, call, {"fdm", call.work.lx}, elements, {e, points}, {r, points}, {r, s, d}, stream);
}

void take_toext(Adapter& adapter, const Call& call, void* extended, const void* plain, int elements,
                void* stream) {
  const int lx = call.work.lx;
  take(adapter, call, {.op = "neko_toext", .lx = lx, .lxd = lx + 2}, elements,
       {extended, points_in(elements, lx + 2)}, {plain, points_in(elements, lx)}, {plain}, stream);
}

void take_toreg(Adapter& adapter, const Call& call, void* plain, const void* extended, int elements,
                void* stream) {
  const int lx = call.work.lx;
  take(adapter, call, {.op = "neko_toreg", .lx = lx, .lxd = lx + 2}, elements,
       {plain, points_in(elements, lx)}, {extended, points_in(elements, lx + 2)}, {extended},
       stream);
}

void take_extrude(Adapter& adapter, const Call& call, const Layer& to, const Layer& from,
                  int elements, void* stream) {
  const bool is_within = to.array == from.array;
  std::string_view op;
  if (is_within && to.depth == 0 && from.depth == 2) op = "face_from_inside";
  if (is_within && to.depth == 2 && from.depth == 0) op = "face_to_inside";
  if (!is_within && to.depth == 0 && from.depth == 0) op = "face_from_other";
  if (op.empty() || call.work.lx < 4)
    return leave_to_neko(adapter, call, "semtune does not serve its layers");
  const auto factor_of = [&](const Layer& layer) {
    return real_at(
        {static_cast<const char*>(layer.factor), std::size_t{1} * real_bytes(call.precision)}, 0,
        call.precision);
  };
  const double keep = factor_of(to);
  const double taken = factor_of(from);
  const std::int64_t points = points_in(elements, call.work.lx);
  take(adapter, call, {op, call.work.lx}, elements, {to.array, points}, {from.array, points},
       is_within ? Inputs{&keep, &taken} : Inputs{from.array, &keep, &taken}, stream);
}

}  // namespace semtune::neko
