// Element operators that read their fields through a numbering, or run on a list of elements.
#include "kinds/join/random_mesh.hpp"
#include "support/kernel_bench.hpp"

namespace semtune::test {
namespace {

Operator two_fields(bool first_is_per_node) {
  Operator op("two_fields", R"(
    inline void pointwise(const Node&, Output& w, double& s, Field u, Field v, const real* k) {
      w.r = k[0] * u.s;
      w.direct = v.t + u.value;
      s = u.r * v.value;
    })");
  op.output("w", Terms::flux_and_direct).output("s", Terms::sum);
  return (first_is_per_node ? op.per_node("u") : op.field("u")).field("v").per_element("k");
}

}  // namespace

TEST_EVERYWHERE("Every family reads through a numbering and a list", in_each_family) {
  const Operator op = two_fields(true);
  const std::string lxd = GENERATE("none", "5");
  KernelBench bench(4, {{"element_list", "on"}, {"lxd", lxd}, {"precision", "f32"}}, &op);
  Words strategies{"simd,prefetch=1"};
  if (bench.context.target().is_gpu())
    strategies = {"kstep,eb=3", "pencil,eb=5,relay=1,handover=1,address=offset"};
  if (bench.context.target().is_gpu() && lxd == "none") strategies.emplace_back("1d");
  if (bench.context.target().matrix_f32 && lxd == "none") strategies.emplace_back("matrix");
  for (const std::string& strategy : strategies) {
    INFO(strategy);
    CHECK(bench.verdict(bench.candidate(strategy)).fault.empty());
  }
}

TEST_CASE("A kernel that ignores its numbering or its list fails verification") {
  const Sandbox box;
  const Operator op = two_fields(true);
  KernelBench bench(4, {{"element_list", "on"}, {"precision", "f32"}}, &op);
  const auto fault_with = [&](const std::string& from, const std::string& to) {
    return bench.verdict(edited(bench.candidate("simd,prefetch=1"), from, to)).fault;
  };
  CHECK_THAT(fault_with("arguments.indices(SEMTUNE_ELEMENT_LIST)[first + step]",
                        "lesser(first + step, arguments.indices(1)[first + step])"),
             CONTAINS("when plain loops read the numbering"));
  CHECK_THAT(fault_with("arguments.indices(0)[position]", "position"), CONTAINS("not listed"));
}

TEST_EVERYWHERE("Two lists of a turned mesh give the bits of one call on scattered fields",
                two_lists) {
  constexpr int lx = 3;
  constexpr int elements = 27;
  std::mt19937_64 random(4);
  const Numbering numbering(lx, elements, turned_box(lx, 3, random));
  const Options untimed = Options().numbering(numbering).mode(Mode::no_tune);
  const Plan plain = tune_or_load(lx, Options(untimed).op(two_fields(false)));
  const Plan listed = tune_or_load(lx, Options(untimed).op(two_fields(true)).element_list(true));
  const std::vector<double> at_nodes = random_reals<double>(numbering.nodes(), random);
  std::vector<double> at_points;
  for (const std::int64_t node : numbering.node_of_point()) at_points.push_back(at_nodes[node]);
  const Array<double> v(plain, random_reals<double>(at_points.size(), random));
  const Array<double> k(plain, random_reals<double>(elements, random));
  Array<double> due(plain, at_points.size());
  Array<double> w(plain, at_points.size());
  Array<double> sums(plain, 3);
  Array<std::byte> workspace(plain, plain.workspace_bytes());
  plain.apply(elements, {due, sums, workspace}, {Array<double>(plain, at_points), v, k});

  std::vector<std::int32_t> order(elements);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  const Array<std::int32_t> list(plain, order);
  const Array<double> u(plain, at_nodes);
  listed.apply(10, {w, sums.data() + 1, workspace}, {u, v, k, list});
  CHECK(w.to_host()[order[10] * 27] == 0);
  listed.apply(elements - 10, {w, sums.data() + 2, workspace}, {u, v, k, list.data() + 10});
  CHECK((w.to_host() == due.to_host()));
  CHECK_THAT(sums.to_host()[1] + sums.to_host()[2], WithinRel(sums.to_host()[0], 1e-12));
  check_fails(SEMTUNE_BAD_ARGUMENT, "from 0 to 27",
              [&] { listed.apply(28, {w, sums, workspace}, {u, v, k, list}); });
}

}  // namespace semtune::test
