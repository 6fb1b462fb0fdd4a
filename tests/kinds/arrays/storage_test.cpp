// Operators on arrays as solvers keep them, with answers that are known.
#include <numeric>

#include "support/graph.hpp"
#include "support/kernel_bench.hpp"

namespace semtune::test {
namespace {

using Doubles = std::vector<double>;

Storage in_turn(int components) {
  return Storage().components(components).layout(Layout::interleaved);
}

// Gives each node the number of its points, times a constant.
struct Factor {
  double value;
};
Operator counting(Terms more = Terms::direct) {
  return Operator("counting", R"(
    struct Factor { double value; };
    void pointwise(Node, Output (&n)[2], const Factor& factor) { n[1].direct = factor.value; })")
      .output("n", Terms::direct | Terms::to_nodes | more, in_turn(2))
      .constants("factor", Factor{2});
}

// Two squares that share an edge, among eight nodes.
Numbering two_squares() {
  return Numbering::from_nodes(2, std::vector{6, 1, 3, 4, 1, 2, 4, 0}, 8, 2);
}

}  // namespace

TEST_EVERYWHERE("Sums to nodes clear a node with no point, or leave it alone in place",
                sums_to_nodes) {
  box.set("SEMTUNE_MODE", "no-tune");
  const Plan plan = tune_or_load(0, Options().op(counting()).numbering(two_squares()));
  const Plan adding =
      tune_or_load(0, Options().op(counting(Terms::in_place)).numbering(two_squares()));
  Array<double> n(plan, 16, 7.0);
  Factor factor{1};
  plan.apply(2, {n}, {&factor});
  const Doubles counts{0, 1, 0, 2, 0, 1, 0, 1, 0, 2, 0, 0, 0, 1, 0, 0};
  CHECK(n.to_host() == counts);
  n.assign(Doubles(16, 7));
  factor.value = 10;
  adding.apply(2, {n}, {&factor});
  CHECK(n.to_host() == Doubles{7, 17, 7, 27, 7, 17, 7, 17, 7, 27, 7, 7, 7, 17, 7, 7});

  // A rank may have nodes and no element.
  const Numbering none = Numbering::from_nodes(2, std::vector<int>(), 8, 2);
  tune_or_load(2, Options().op(counting()).numbering(none)).apply(0, {n}, {&factor});
  CHECK(n.to_host() == Doubles(16));
  if (plan.backend() == "cpu") return;
  replay_as_graph(plan, 2, [&](void* stream) {
    factor.value = 0.5;
    adding.apply(2, {n}, {&factor}, stream);
    factor.value = 100;
  });
  CHECK(n.to_host() == counts);
}

TEST_EVERYWHERE("Structs of 4 KiB in all reach the function, beside a list of elements",
                large_structs) {
  box.set("SEMTUNE_MODE", "no-tune");
  struct Small {
    char place;
  } small{3};
  struct Large {
    std::array<float, 1022> values;
  } large{};
  std::iota(large.values.begin(), large.values.end(), 0.0F);
  const Operator op = Operator("looked_up", R"(
    struct Small { char place; };
    struct Large { float values[1022]; };
    void pointwise(const Node& node, real (&w)[2], Small small, const Large& large) {
      w[1] = large.values[1021 - small.place - node.i];
    })")
                          .output("w", Terms::at_points, Storage().components(2).strides(1, 6))
                          .constants("small", small)
                          .constants("large", large);
  const Plan plan = tune_or_load(2, Options().op(op).dim(1).element_list(true));
  Array<double> w(plan, 12, -1.0);
  small.place = 1;
  plan.apply(1, {w}, {&small, &large, Array<std::int32_t>(plan, 1, 2)});
  CHECK(w.to_host() == Doubles{-1, -1, -1, -1, 0, 0, -1, -1, -1, -1, 1020, 1019});
}

TEST_EVERYWHERE("A vector kernel takes components, layouts and stored types", vector_components) {
  box.set("SEMTUNE_MODE", "no-tune");
  const bool reduces = GENERATE(false, true);
  Operator op("mixed",
              fmt::format(R"(
    struct Factor {{ double value; }};
    void pointwise(real (&y)[2], {}const real (&w)[3], const real (&k)[2], Factor factor) {{
      y[0] += w[0] * k[1];
      y[1] = factor.value * w[2] + k[0];
      {}
    }})",
                          reduces ? "double& s, " : "", reduces ? "s = w[1];" : ""),
              SEMTUNE_VECTOR);
  op.output("y", Terms::in_place, Storage().components(2).strides(3, 2));
  if (reduces) op.output("s", Terms::sum);
  op.summed("w", in_turn(3).stored(Precision::f32))
      .per_point("k", Storage().components(2))
      .constants("factor", Factor{3});
  const Plan plan = tune_or_load(
      0, Options().op(op).numbering(Numbering::from_nodes(2, std::vector{2, 0, 0, 2}, 3, 1)));
  Array<double> y(plan, 9, 1.0);
  Array<double> s(plan, 1);
  const Array<float> w(plan, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  const Array<double> k(plan, {0.25, 0.5, 0.75, 1, 2, 3});
  const Factor factor{10};
  reduces ? plan.apply(2, {y, s}, {w, k, &factor}) : plan.apply(2, {y}, {w, k, &factor});
  CHECK(y.to_host() == Doubles{12, 1, 150.25, 1, 1, 0.5, 34, 1, 150.75});
  CHECK(s.to_host()[0] == (reduces ? 26 : 0));
}

TEST_EVERYWHERE("The built-in operators on a numbering take the caller's order of nodes",
                own_order) {
  box.set("SEMTUNE_MODE", "no-tune");
  const auto plan_for = [](const char* op) {
    return tune_or_load(0, Options().op(op).numbering(two_squares()));
  };
  const Plan gather = plan_for("gather");
  Array<double> points(gather, {1, 2, 3, 4, 5, 6, 7, 8});
  Array<double> nodes(gather, 8, -1.0);
  gather.apply(2, {nodes}, {points});
  CHECK(nodes.to_host() == Doubles{8, 7, 6, 3, 11, 0, 1, 0});
  plan_for("gather_scatter").apply(2, {points}, {});
  CHECK(points.to_host() == Doubles{1, 7, 3, 11, 7, 6, 11, 8});
}

TEST_CASE("Arrays of 256 components, and a transfer between orders, give their known answers") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  if (GENERATE(false, true)) NEEDS_STAND_IN(box, "gfx90a");
  const Operator op = Operator("prolong", R"(
    void pointwise(Node, Output (&fine)[1], Field coarse, const real (&k)[256]) {
      fine[0].direct = k[255] * coarse.value;
    })")
                          .output("fine", Terms::direct, Storage().components(1))
                          .field("coarse", Storage().components(1).lx(2))
                          .per_point("k", Storage().components(256));
  const Plan plan = tune_or_load(3, Options().op(op).dim(2));
  Doubles k(256 * 9);
  std::fill(k.end() - 9, k.end(), 2);
  Array<double> fine(plan, 9);
  plan.apply(1, {fine}, {Array<double>(plan, {0, 2, 4, 10}), Array<double>(plan, k)});
  CHECK(fine.to_host() == Doubles{0, 2, 4, 4, 8, 12, 8, 14, 20});
}

TEST_ON_GPUS("batch gives the bits of simd, with its sums too", batch_bits, "") {
  const Operator op = Operator("energy", R"(
    void pointwise(Node, Output (&w)[2], double& s, const Field (&u)[2], real k) {
      w[0].r = k * u[1].t;
      w[1].direct = u[0].s + u[0].value;
      s = k * u[0].r;
    })")
                          .output("w", Terms::flux_and_direct | Terms::to_nodes, in_turn(2))
                          .output("s", Terms::sum)
                          .per_node("u", in_turn(2))
                          .per_point("k");
  const Named options{{"lxd", GENERATE("none", "4")}};
  const auto hash_with = [&](const std::string& strategy) {
    KernelBench bench(3, options, &op);
    const core::Verdict verdict = bench.verdict(bench.candidate(strategy));
    REQUIRE(verdict.fault.empty());
    return verdict.output_hash;
  };
  const Words on_gpu{hash_with("batch,eb=7,chunk=64,ahead=1"),
                     hash_with("batch,eb=3,derivatives=lines")};
  box.set("SEMTUNE_BACKEND", "cpu");
  CHECK(on_gpu == Words(2, hash_with("simd")));
  CHECK(on_gpu[0] == hash_with("batch,eb=4,derivatives=lines"));
}

TEST_CASE("A kernel that misplaces a component, writes a gap or misses a node fails verification") {
  const Sandbox box;
  const Operator op =
      Operator("copied", "void pointwise(Node, Output& w, Field u) { w.direct = u.value; }",
               SEMTUNE_INDEPENDENT)
          .output("w", Terms::direct | Terms::to_nodes, Storage().components(2).strides(5, 2))
          .per_node("u", Storage().components(2));
  KernelBench bench(2, {{"dim", "2"}}, &op);
  const auto fault_with = [&](const std::string& from, const std::string& to) {
    return bench.verdict(edited(bench.candidate("batch,eb=4"), from, to)).fault;
  };
  CHECK(bench.verdict(bench.candidate("batch,eb=4")).fault.empty());
  CHECK_THAT(fault_with("arguments_, c, place.index", "arguments_, 0, place.index"),
             CONTAINS("w is off by"));
  CHECK_THAT(fault_with("{arguments_, first_component_ + c}", "{arguments_, 2 * c}"),
             CONTAINS("it writes"));
  CHECK_THAT(fault_with(": !is_spare(turn);", ": has_points_[turn];"),
             CONTAINS("when plain loops read the numbering"));
  CHECK_THAT(fault_with("++n) sum_[turn][c] += terms[n];",
                        "n += 2) sum_[turn][c] += terms[n] + terms[n + 1];"),
             CONTAINS("when plain loops read the numbering"));
}

TEST_EVERYWHERE(
    "A diagonal that probes its function finds the points at which that reads the value",
    probed_diagonal) {
  const Operator op = Operator("partly", R"(void pointwise(Node, Output& w, Field u, real a) {
    w.r = u.r;
    if (a > 0) w.direct = a * u.value;
  })",
                               SEMTUNE_INDEPENDENT)
                          .output("w", Terms::flux_and_direct, Storage().components(2))
                          .field("u", Storage().components(2))
                          .per_point("a");
  const Plan plan = tune_or_load(2, Options()
                                        .op(op)
                                        .dim(1)
                                        .assemble(Assemble::diagonal)
                                        .strategy("diagonal,unroll=1,probe=1,exact"));
  Array<double> w(plan, 4);
  plan.apply(1, {w}, {Array<double>(plan, std::vector{3.0, -1.0})});
  CHECK(w.to_host() == std::vector{3.5, 0.5, 3.5, 0.5});
}

TEST_EVERYWHERE(
    "The knob contract fuses products, and is raced unless results are to be reproducible",
    contraction) {
  const Operator op =
      Operator("squared", "void pointwise(Node, real& w, real a, real b) { w = a * a + b; }")
          .output("w", Terms::at_points)
          .per_point("a")
          .per_point("b");
  const auto result_with = [&](const std::string& pin) {
    const Plan plan = tune_or_load(2, Options().op(op).dim(1).strategy(pin));
    Array<double> w(plan, 2);
    plan.apply(1, {w}, {Array<double>(plan, 2, 1 + 0x1p-30), Array<double>(plan, 2, -1 - 0x1p-29)});
    return w.to_host()[0];
  };
  CHECK(result_with("batch,exact") == 0);
  // The stand-in does not optimise enough to fuse, and an old CPU has no such instruction.
  const Json facts = json_of(tune_or_load(2, Options().op(op).dim(1).strategy("batch,exact")));
  if (facts["device"] != "HIP on the CPU" && facts["arch"] != "x86-64")
    CHECK(result_with("batch,contract=1,exact") == 0x1p-60);
  for (const std::string reproducible : {"off", "on"}) {
    const KernelBench bench(4, {{"reproducible", reproducible}}, &op);
    std::set<int> raced;
    for (const auto& list : bench.request.space(bench.context.target()).seeds(false)) {
      for (const core::Strategy& strategy : list) raced.insert(strategy["contract"]);
    }
    CHECK(raced == (reproducible == "on" ? std::set{0} : std::set{0, 1}));
  }
}

TEST_CASE("An operator with all these settings is recorded, tuned offline, loaded and exported") {
  Sandbox box;
  if (GENERATE(false, true)) NEEDS_STAND_IN(box, "gfx90a");
  write_file(box.path("include/law.h"),
             "struct Factor { double value; };\nreal law(real x) { return log(x - 9); }\n");
  const Numbering coarse = Numbering::from_nodes(2, std::vector{0, 1, 1, 2}, 3, 1);
  const Operator op =
      Operator("recorded", R"(
    #include "law.h"
    void pointwise(Node, Output (&f)[2], const Field (&u)[2], Field p, Factor factor) {
      for (int c = 0; c < 2; ++c) f[c].direct = factor.value * law(p.value) * u[c].value;
    })")
          .output("f", Terms::direct | Terms::to_nodes, in_turn(2).stored(Precision::f32))
          .per_node("u", Storage().components(2).strides(3, 1))
          .per_node("p", Storage().numbering(coarse))
          .constants("factor", Factor{1})
          .sample("p", {12, 13, 14});
  const Options options =
      Options()
          .op(op)
          .include_path(box.path("include"))
          .assemble(Assemble::diagonal)
          .effort(Effort::quick)
          .numbering(Numbering::from_nodes(3, std::vector{0, 1, 2, 2, 3, 4}, 5, 1));
  tune_or_load(3, Options(options).mode(Mode::no_tune).record(box.path("requests")));
  fs::rename(box.path("include"), box.path("away"));
  CHECK(rows_of({"tune", "--requests", box.path("requests")}).at(0)["source"] == "tuned");
  CHECK(rows_of({"bench", "--requests", box.path("requests"), "--elements", "999"})
            .at(0)["fraction"] > 0);
  fs::rename(box.path("away"), box.path("include"));
  box.set("SEMTUNE_CXX", "/nonexistent");
  box.set("SEMTUNE_HIPRTC_LIBRARY", "/nonexistent");
  const Plan stored = tune_or_load(3, Options(options).mode(Mode::load_only));
  CHECK(json_of(stored)["inputs"] == Json{"p", "factor"});
  const Plan plan = import_plan(stored.exported(), options);
  Array<float> diagonal(plan, 10);
  const Factor factor{2};
  plan.apply(2, {diagonal}, {Array<double>(plan, 3, 9 + std::exp(1.0)), &factor});
  CHECK(diagonal.to_host() == std::vector<float>{2, 2, 2, 2, 4, 4, 2, 2, 2, 2});

  write_file(box.path("include/law.h"),
             "struct Factor { double value; };\nreal law(real x) { return x; }\n");
  check_fails(SEMTUNE_CACHE_MISS, "is not stored",
              [&] { tune_or_load(3, Options(options).mode(Mode::load_only)); });
}

}  // namespace semtune::test
