// Numberings, and the operators that join elements, against plain loops.
#include <set>

#include "kinds/join/random_mesh.hpp"

namespace semtune::test {
namespace {

constexpr int mesh_lx = 3;
constexpr int mesh_points = mesh_lx * mesh_lx * mesh_lx;

Plan plan_on(const Numbering& numbering, const std::string& op, Options options = {}) {
  return tune_or_load(mesh_lx, options.op(op).numbering(numbering).mode(Mode::no_tune));
}

template <class Real>
void check_operators_on(const Ids& ids, std::mt19937_64& random) {
  const auto elements = static_cast<std::int64_t>(ids.size() / mesh_points);
  const Numbering numbering(mesh_lx, elements, ids);
  const auto plan = [&](const std::string& op) {
    return plan_on(numbering, op,
                   Options()
                       .precision(sizeof(Real) == 8 ? Precision::f64 : Precision::f32)
                       .strategy("gather_scatter_vector:groups,block=33,tiles=2,prefetch=1"));
  };
  const std::vector<Real> u = random_reals<Real>(ids.size(), random);
  const std::vector<Real> sums = combined_by_id(ids, u, std::plus{});
  const auto in_place = [&](const std::string& op) {
    Array<Real> values(plan(op), u);
    plan(op).apply(elements, {values}, {});
    return values.to_host();
  };
  CHECK((in_place("gather_scatter") == sums));
  if constexpr (sizeof(Real) == 4) {
    CHECK((in_place("gather_scatter_mul") == combined_by_id(ids, u, std::multiplies{})));
    CHECK((in_place("gather_scatter_min") == combined_by_id(ids, u, std::ranges::min)));
    CHECK((in_place("gather_scatter_max") == combined_by_id(ids, u, std::ranges::max)));
    return;
  }

  const Plan three = plan("gather_scatter_vector");
  const std::vector<Real> ones(ids.size(), 1);
  std::array fields{Array<Real>(three, ones), Array<Real>(three, u), Array<Real>(three, sums)};
  three.apply(elements, {fields[0], fields[1], fields[2]}, {});
  CHECK((fields[0].to_host() == combined_by_id(ids, ones, std::plus{})));
  CHECK((fields[1].to_host() == sums));
  CHECK((fields[2].to_host() == combined_by_id(ids, sums, std::plus{})));

  Array<Real> at_nodes(three, numbering.nodes());
  plan("gather").apply(elements, {at_nodes}, {Array<Real>(three, u)});
  plan("scatter").apply(elements, {fields[0]}, {at_nodes});
  CHECK((fields[0].to_host() == sums));
  const std::vector<Real> of_node = at_nodes.to_host();
  CHECK(std::ranges::equal(numbering.node_of_point(), sums, {},
                           [&](std::int64_t node) { return of_node.at(node); }));
}

}  // namespace

TEST_EVERYWHERE("On random meshes, the joining operators have the bits of plain loops",
                properties) {
  std::mt19937_64 random(1);
  for (const Ids& ids : test_meshes(mesh_lx, random)) {
    INFO(ids.size() << " points");
    check_operators_on<double>(ids, random);
    check_operators_on<float>(ids, random);
  }
}

TEST_EVERYWHERE("Packing and unpacking join two halves of a mesh as if it were whole", halves) {
  std::mt19937_64 random(2);
  const Ids whole = turned_box(mesh_lx, 2, random);
  std::vector<double> u(whole.size());
  std::iota(u.begin(), u.end(), 1);
  const std::size_t half = whole.size() / 2;
  const std::array ids{Ids(whole.begin(), whole.begin() + 108),
                       Ids(whole.begin() + 108, whole.end())};
  Ids shared;
  std::ranges::copy_if(std::set(ids[0].begin(), ids[0].end()), std::back_inserter(shared),
                       [&](std::int64_t id) { return std::ranges::count(ids[1], id) > 0; });
  // Each id comes twice, as if two neighbours had the same values.
  const Ids once = shared;
  shared.insert(shared.end(), once.rbegin(), once.rend());
  const Options options = Options().shared_nodes(shared);

  const Numbering ours(mesh_lx, 4, ids[0]);
  const Plan pack = plan_on(Numbering(mesh_lx, 4, ids[1]), "pack", options);
  Array<double> buffer(pack, shared.size());
  Array<double> own(pack, std::vector(u.begin(), u.begin() + 108));
  pack.apply(4, {buffer}, {Array<double>(pack, std::vector(u.begin() + 108, u.end()))});
  plan_on(ours, "unpack", options).apply(4, {own}, {buffer});
  plan_on(ours, "gather_scatter").apply(4, {own}, {});
  for (std::size_t q = half; q < u.size(); ++q) u[q] *= 2;
  std::vector<double> due = combined_by_id(whole, u, std::plus{});
  due.resize(half);
  CHECK(own.to_host() == due);

  // The other half has the larger values, so a sum would show in the minima.
  for (const std::string ending : {"_min", "_max"}) {
    own.assign({u.begin(), u.begin() + 108});
    plan_on(Numbering(mesh_lx, 4, ids[1]), "pack" + ending, options)
        .apply(4, {buffer}, {Array<double>(pack, std::vector(u.begin() + 108, u.end()))});
    plan_on(ours, "unpack" + ending, options).apply(4, {own}, {buffer});
    plan_on(ours, "gather_scatter" + ending).apply(4, {own}, {});
    due = ending == "_min" ? combined_by_id(whole, u, std::ranges::min)
                           : combined_by_id(whole, u, std::ranges::max);
    due.resize(half);
    CHECK(own.to_host() == due);
  }
}

TEST_EVERYWHERE("A copy from the buffer reaches every point of the shared nodes, and no other",
                unpack_copy) {
  // The node 7 has three points and two places, 9 has one point, and 5 is not shared.
  Ids ids(2 * mesh_points, 0);
  ids[2] = ids[27] = ids[53] = 7;
  ids[8] = 9;
  ids[0] = ids[29] = 5;
  const Numbering numbering(mesh_lx, 2, ids, Zero::unshared);
  const Plan plan = plan_on(numbering, "unpack_copy", Options().shared_nodes({9, 7, 7}));
  std::vector<double> due(ids.size());
  std::iota(due.begin(), due.end(), 1);
  Array<double> u(plan, due);
  plan.apply(2, {u}, {Array<double>(plan, {-1.0, -2.0, -3.0})});
  due[8] = -1;
  due[2] = due[27] = due[53] = -2;
  CHECK(u.to_host() == due);
}

TEST_EVERYWHERE("The offline job needs no mesh, and its entry serves any numbering of the size",
                offline) {
  box.set("SEMTUNE_STRATEGY", "groups,block=64,tiles=4");
  const Json row =
      rows_of({"tune", "--operator", "gather_scatter", "--lx", "3", "--elements", "1"}).at(0);
  CHECK(row["source"] == "tuned");
  std::mt19937_64 random(3);
  const Options options = Options()
                              .op("gather_scatter")
                              .numbering({mesh_lx, 8, turned_box(mesh_lx, 2, random)})
                              .mode(Mode::load_only);
  const Plan plan = tune_or_load(0, options);
  CHECK(json_of(plan)["entry"] == row["entry"]);
  Array<double> u(plan, 8 * mesh_points, 1.0);
  import_plan(plan.exported(), options).apply(8, {u}, {});
  CHECK(u.to_host()[0] == 8);
  check_fails(SEMTUNE_BAD_ARGUMENT, "the plan's numbering has 8", [&] { plan.apply(7, {u}, {}); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "needs a numbering", [&] { import_plan(plan.exported()); });
}

TEST_CASE("A plan is checked on the caller's numbering, even when its kernel is stored") {
  Sandbox box;
  // The tuner's own meshes have no node of more than 100 points.
  const std::string op = GENERATE("gather_scatter", "gather");
  box.use_compiler_script(
      R"sh(source=$(printf '%s\n' "$source" | sed 's/q < entry\[1\];/q < entry[1] \&\& q < entry[0] + 150;/
    s/value\[1\]; next < no_point;/value[1], most = 50; next < no_point \&\& most-- > 0;/'))sh");
  CHECK_NOTHROW(plan_on(Numbering(mesh_lx, 5, Ids(5 * mesh_points, 7)), op));
  check_fails(SEMTUNE_VERIFY_FAILED, "is wrong on this numbering",
              [&] { plan_on(Numbering(mesh_lx, 8, Ids(8 * mesh_points, 7)), op); });
}

TEST_CASE("The id 0 on several points is refused, unless its meaning is stated or clear") {
  const Sandbox box;
  const auto nodes_of = [](int lx, const Ids& ids, int zero) {
    semtune_numbering* numbering = nullptr;
    detail::check(semtune_numbering_create_with(lx, std::ssize(ids) / (lx * lx * lx), ids.data(),
                                                zero, &numbering));
    const std::int64_t nodes = semtune_numbering_nodes(numbering);
    semtune_numbering_destroy(numbering);
    return nodes;
  };
  Ids ids(2 * mesh_points);
  std::iota(ids.begin(), ids.end(), 0);
  CHECK(nodes_of(mesh_lx, ids, SEMTUNE_ZERO_UNSTATED) == 54);
  CHECK_NOTHROW(plan_on(Numbering(mesh_lx, 2, ids), "pack", Options().shared_nodes({0})));
  ids.back() = 0;
  check_fails(SEMTUNE_BAD_ARGUMENT, "2 points have the id 0", [&] { Numbering(mesh_lx, 2, ids); });
  CHECK(nodes_of(mesh_lx, ids, SEMTUNE_ZERO_IS_NODE) == 53);
  CHECK(nodes_of(mesh_lx, ids, SEMTUNE_ZERO_IS_UNSHARED) == 54);
  check_fails(SEMTUNE_BAD_ARGUMENT, "no semtune_zero", [&] { nodes_of(mesh_lx, ids, 3); });
  // No node has a point inside an element and another besides, or fills an element.
  ids[13] = 0;
  CHECK(nodes_of(mesh_lx, ids, SEMTUNE_ZERO_UNSTATED) == 54);
  CHECK(nodes_of(2, Ids(16), SEMTUNE_ZERO_UNSTATED) == 16);
  check_fails(SEMTUNE_BAD_ARGUMENT, "which no point of the numbering has",
              [&] { plan_on(Numbering(mesh_lx, 2, ids), "pack", Options().shared_nodes({0})); });
}

TEST_CASE("Bad ids, sizes and shared nodes say why") {
  const Sandbox box;
  Ids ids(mesh_points, 4);
  const Numbering numbering(mesh_lx, 1, ids);
  semtune_numbering* none = nullptr;
  CHECK(semtune_numbering_create(8, 1 << 21, ids.data(), &none) == SEMTUNE_BAD_ARGUMENT);
  CHECK_THAT(semtune_last_error(), CONTAINS("from 0 to 1048576"));
  CHECK(semtune_numbering_create(2, 1, nullptr, &none) == SEMTUNE_BAD_ARGUMENT);
  CHECK(semtune_numbering_create(1, 1, ids.data(), &none) == SEMTUNE_BAD_ARGUMENT);
  check_fails(SEMTUNE_BAD_ARGUMENT, "ids per element", [&] { Numbering(mesh_lx, 2, ids); });
  ids[5] = -9;
  check_fails(SEMTUNE_BAD_ARGUMENT, "ids[5] is -9", [&] { Numbering(mesh_lx, 1, ids); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "needs a numbering",
              [] { tune_or_load(4, Options().op("gather")); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "the numbering that was set has 3",
              [&] { tune_or_load(4, Options().op("scatter").numbering(numbering)); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "needs the shared nodes", [&] { plan_on(numbering, "pack"); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "shared node 1 has the id 5",
              [&] { plan_on(numbering, "pack", Options().shared_nodes({4, 5})); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "cannot have both",
              [] { Operator("a", "", SEMTUNE_VECTOR).summed("u").per_node("v"); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "only a vector kernel", [] { Operator("a", "").summed("u"); });
}

}  // namespace semtune::test
