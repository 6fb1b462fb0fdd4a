#include "support/element.hpp"

#include "kinds/element/basis.hpp"

namespace semtune::test {
namespace {

template <class Real>
std::vector<Values> run_in(const Plan& plan, const core::Geometry& named,
                           const core::Geometry& before) {
  const Json described = json_of(plan);
  const Words inputs = described["inputs"];
  const auto outputs = static_cast<int>(described["outputs"].size());
  const bool at_points =
      described["operator"] == "interpolate" || described["operator"] == "geometry";
  const std::size_t lx = described[at_points && described.contains("lxd") ? "lxd" : "lx"];
  const std::size_t points = lx * lx * lx;
  std::vector<Array<Real>> arrays;
  std::vector<void*> pointers;
  arrays.reserve(outputs + inputs.size());
  for (const std::string& output : described["outputs"].get<Words>()) {
    arrays.emplace_back(plan, points, NAN);
    if (before.contains(output))
      arrays.back().assign({std::begin(before.at(output)), std::end(before.at(output))});
  }
  for (const std::string& input : inputs) {
    const Values& values = named.at(input);
    arrays.emplace_back(plan, std::vector<Real>(std::begin(values), std::end(values)));
  }
  pointers.reserve(arrays.size());
  for (Array<Real>& array : arrays) pointers.push_back(array.data());
  detail::check(semtune_apply(plan.get(), 1, pointers.data(), outputs, &pointers[outputs],
                              static_cast<int>(inputs.size()), nullptr));
  std::vector<Values> results(outputs, Values(points));
  for (int n = 0; n < outputs; ++n) std::ranges::copy(arrays[n].to_host(), std::begin(results[n]));
  return results;
}

}  // namespace

Element Element::curved(int lx, core::PointRule nodes) {
  const core::Basis basis = core::make_basis(nodes, lx);
  const auto [r, s, t] = core::reference_coordinates(basis);
  return {basis,
          {r + 0.1 * s * t + 0.05 * s * s, s + 0.2 * r * t + 0.1 * r, t + 0.15 * r * s - 0.1 * s}};
}

Element::Element(const core::Basis& on, const Triple& points)
    : basis(on), x(points[0]), y(points[1]), z(points[2]), arrays(core::geometry_of(on, points)) {
  arrays["h1"] = constant(1);
}

std::vector<Values> Element::run(const Plan& plan, core::Geometry given) const {
  const core::Geometry before = given;
  given.insert(arrays.begin(), arrays.end());
  return plan.precision() == Precision::f64 ? run_in<double>(plan, given, before)
                                            : run_in<float>(plan, given, before);
}

}  // namespace semtune::test
