#include "neko/step/geometry.hpp"

#include <cmath>

namespace semtune::neko {
namespace {

const void* advanced(const void* array, std::int64_t values, Precision precision) {
  return static_cast<const char*>(array) +
         values * static_cast<std::int64_t>(real_bytes(precision));
}

Values weights_of_element(int lx) {
  const std::vector<double> along = basis_data(Basis::gll, lx).weights;
  Values weights(points_in(1, lx));
  for (std::size_t q = 0; q < weights.size(); ++q)
    weights[q] = along[q % lx] * along[q / lx % lx] * along[q / lx / lx];
  return weights;
}

// Describes arrays that are judged by one scale: those of M, those of G, or B.
struct Group {
  Inputs arrays;
  Values weights;  // by which a parallelepiped's constants are multiplied at its points
};

// Finds the constants of a run of elements, and returns whether they give the arrays back.
bool find_constants(const Step& step, const Group& group, std::int64_t first, std::int64_t elements,
                    int stride, double* constants) {
  const std::size_t points = group.weights.size();
  const Values inverse_weights = 1.0 / group.weights;
  Values scale(elements);
  Values variation(elements);
  for (std::size_t n = 0; n < group.arrays.size(); ++n) {
    const Values values = step.access().read(
        {advanced(group.arrays[n], first * static_cast<std::int64_t>(points), step.precision()),
         elements * static_cast<std::int64_t>(points)});
    for (std::int64_t e = 0; e < elements; ++e) {
      const Values plain = values[std::slice(e * points, points, 1)] * inverse_weights;
      const double mean = constants[e * stride + n] = plain.sum() / static_cast<double>(points);
      if (!std::isfinite(mean)) return false;
      scale[e] = std::max(scale[e], std::abs(mean));
      variation[e] = std::max({variation[e], plain.max() - mean, mean - plain.min()});
    }
  }
  return (variation - allowed_variation(step.precision()) * scale).max() <= 0;
}

std::shared_ptr<void> constants_if_affine(const Step& step, const Space& space,
                                          const std::vector<Group>& groups) {
  // A curved mesh is mostly found out in the first run.
  constexpr std::int64_t run = 256;
  const NoTraps no_traps;
  int stride = 0;
  for (const Group& group : groups) stride += static_cast<int>(group.arrays.size());
  Values constants(std::size_t{1} * stride * space.elements);
  for (std::int64_t first = 0; first < space.elements; first += run) {
    double* next = &constants[first * stride];
    for (const Group& group : groups) {
      if (!find_constants(step, group, first, std::min(run, space.elements - first), stride, next))
        return nullptr;
      next += group.arrays.size();
    }
  }
  std::shared_ptr<void> memory =
      step.device().allocate(constants.size() * real_bytes(step.precision()));
  step.access().write({memory.get(), std::ssize(constants)}, constants);
  return memory;
}

}  // namespace

// It takes each element's arrays at one inner point, and all of B. At a Gauss point, any node that
// moves shows in M. Among the nodes, one that shows in neither would have to keep the volume.
Geometry::Fingerprint Geometry::fingerprint_of(Step& step, const Space& space, Arrays which) {
  Fingerprint& print = step.state<Scalars<Fingerprint>>().on_host();
  print = {};
  const int point = 1 + space.lx * (space.lx / 2 + space.lx * (space.lx - 2));
  const auto take_samples = [&](double& term, Inputs arrays) {
    for (const void*& array : arrays) array = advanced(array, point, step.precision());
    step.apply(kernels::fingerprint_of_samples, space, {&term}, arrays);
  };
  take_samples(print[0], inputs_from(space.metrics));
  if (which == Arrays::all) {
    take_samples(print[1], inputs_from(space.g, space.mass, space.inverse_mass, space.mult));
    step.apply(kernels::fingerprint, space, {&print[2]}, {space.mass});
  }
  step.device().synchronize(step.stream());
  return print;
}

bool Geometry::has_same_metrics(Step& step, const Space& space) const {
  return first_ && fingerprint_of(step, space, Arrays::metrics)[0] == (*first_)[0];
}

void Geometry::look_at(Step& step, const Space& space) {
  if (has_changed_) return;
  if (first_) {
    // The advection has nothing else that a change could spoil.
    if (arrays_ == Arrays::metrics && !constants_) return;
    has_changed_ = fingerprint_of(step, space, arrays_) != *first_;
    if (has_changed_) constants_.reset();
    return;
  }
  std::vector<Group> groups{{inputs_from(space.metrics), Values(1, points_in(1, space.lx))}};
  if (arrays_ == Arrays::all) {
    const Values weights = weights_of_element(space.lx);
    groups.push_back({inputs_from(space.g), weights});
    groups.push_back({{space.mass}, weights});
  }
  constants_ = constants_if_affine(step, space, groups);
  first_ =
      arrays_ == Arrays::all || constants_ ? fingerprint_of(step, space, arrays_) : Fingerprint{};
}

}  // namespace semtune::neko
