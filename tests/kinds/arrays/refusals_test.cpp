// The slips that users make with components, layouts, numberings, structs and diagonals.
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

void is_refused(const std::string& words, const std::function<void()>& work) {
  check_fails(SEMTUNE_BAD_ARGUMENT, words, work);
}

Storage three() { return Storage().components(3); }

Operator doubling_three(const Storage& of_output = three(), const Storage& of_input = three(),
                        Terms more = Terms::direct) {
  Operator op("doubling", R"(
    void pointwise(Node, Output (&f)[3], const Field (&u)[3]) {
      for (int c = 0; c < 3; ++c) f[c].direct = 2 * u[c].value;
    })");
  op.output("f", Terms::direct | more, of_output);
  return more == Terms::to_nodes ? op.per_node("u", of_input) : op.field("u", of_input);
}

Plan untuned(const Operator& op, Options options = {}) {
  return tune_or_load(2, options.op(op).dim(2).mode(Mode::no_tune));
}

Numbering squares(const std::vector<int>& nodes) { return Numbering::from_nodes(2, nodes, -1, 2); }

}  // namespace

TEST_CASE("A setting that an array cannot have is refused by its name, and declares nothing") {
  Operator op = doubling_three();
  is_refused("q: components is 257", [&] { op.per_point("q", Storage().components(257)); });
  is_refused("q: components is 0", [&] { op.per_point("q", Storage().components(0)); });
  is_refused("q: the strides are 0, 1 and 0", [&] { op.per_point("q", Storage().strides(0, 1)); });
  is_refused("q: only an element operator's fields", [&] { op.per_point("q", Storage().lx(3)); });
  is_refused("p: the layout by_element needs elements",
             [&] { op.per_node("p", Storage().layout(Layout::by_element)); });
  is_refused("p has no use for a numbering",
             [&] { op.field("p", Storage().numbering(squares({0, 1, 2, 3}))); });
  is_refused("p: lx is 3, but its numbering has 2",
             [&] { op.per_node("p", Storage().lx(3).numbering(squares({0, 1, 2, 3}))); });
  is_refused("s: only an array with values per point",
             [&] { op.output("s", Terms::sum, three()); });
  is_refused("add SEMTUNE_TO_NODES to", [&] { op.output("g", Terms::to_nodes); });
  is_refused("goes only with", [&] { op.output("g", Terms::at_points | Terms::flux); });
  is_refused("from 1 to 4096 in all", [&] { op.constants("c", std::array<char, 4097>{}); });
  is_refused("has no array 'v': so far it has f, u", [&] { op.sample("v", {1}); });
  is_refused("u: the sample is empty, or", [&] { op.sample("u", {NAN}); });
  is_refused("u: layout: 'aos'",
             [&] { detail::check(semtune_operator_set_layout(op.get(), "u", "aos")); });
  CHECK(semtune_operator_set_layout(op.get(), " u ", " Interleaved") == SEMTUNE_SUCCESS);
}

TEST_CASE("An array whose size does not fit its layout is refused by its name") {
  const Sandbox box;
  const Plan plan = untuned(doubling_three(three().strides(1, 8)));
  Array<double> f(plan, 40);
  const auto apply = [&](std::int64_t elements, std::size_t size) {
    plan.apply(elements, {f}, {Array<double>(plan, size)});
  };
  CHECK_NOTHROW(apply(2, 24));
  is_refused(
      "the array u has 36 values, which does not fit its layout: by_component with 3 components of "
      "8",
      [&] { apply(2, 36); });
  is_refused("the array u has 8 values, which does not fit", [&] { apply(2, 8); });
  is_refused("the strides of the array f do not fit its size: with 12 points",
             [&] { apply(3, 36); });
  const Plan interleaved =
      untuned(doubling_three(three().layout(Layout::interleaved), three().strides(2, 1)));
  is_refused("the array f has 40 values, but needs 48",
             [&] { interleaved.apply(4, {f}, {Array<double>(plan, 99)}); });
  is_refused("the strides of the array u do not fit",
             [&] { interleaved.apply(1, {f}, {Array<double>(plan, 99)}); });
  is_refused("holds double, but the plan takes float for f",
             [&] { untuned(doubling_three(three().stored(Precision::f32))).apply(1, {f}, {f}); });
  is_refused("the sample of u has 13 values",
             [&] { untuned(doubling_three().sample("u", std::vector(13, 1.0))); });
  is_refused("how far apart the components of f are",
             [&] { untuned(doubling_three(), Options().element_list(true)); });
}

TEST_CASE("A numbering that does not fit is refused") {
  const Sandbox box;
  is_refused("node_of_point[3] is 4, but the nodes count from 0, and there are 4",
             [] { Numbering::from_nodes(2, std::vector{1, 2, 3, 4}, 4, 2); });
  is_refused("node_of_point[1] is -2", [] { squares({0, -2, 1, 3}); });
  is_refused("node_of_point[0] is 4294967296",
             [] { Numbering::from_nodes(2, std::vector<std::int64_t>{1L << 32, 0}, -1, 1); });
  is_refused("no whole elements at lx 2 and dim 3",
             [] { Numbering::from_nodes(2, std::vector{0, 1, 2, 3}); });
  is_refused("dim is 4", [] { Numbering::from_nodes(2, std::vector(8, 0), -1, 4); });

  const Numbering one = squares({0, 1, 2, 3});
  const Operator summed = doubling_three(three(), three(), Terms::to_nodes);
  is_refused("dim is 2, but the numbering that was set has 3", [&] {
    untuned(summed, Options().numbering(Numbering::from_nodes(2, std::vector(8, 0))));
  });
  is_refused("the numbering of u has 2 elements, but", [&] {
    untuned(doubling_three(three(), three().numbering(squares(std::vector(8, 0))), Terms::to_nodes),
            Options().numbering(one));
  });
  is_refused("the array u needs a numbering of its own", [&] {
    untuned(doubling_three(three(), three().lx(3), Terms::to_nodes), Options().numbering(one));
  });
  is_refused("f is summed to the nodes, so doubling takes no list",
             [&] { untuned(summed, Options().numbering(one).element_list(true)); });
  is_refused("ax_helm is for hexahedra", [&] { tune_or_load(2, Options().numbering(one)); });
  is_refused("element 0 has the node 0 of f twice", [&] {
    untuned(summed, Options().numbering(squares({0, 0, 1, 2})).assemble(Assemble::diagonal));
  });
}

TEST_EVERYWHERE("A function that does not fit its components or its struct is refused",
                function_slips) {
  box.set("SEMTUNE_MODE", "no-tune");
  check_fails(SEMTUNE_COMPILE_FAILED,
              "is `const Field (&u)[3]`, but u is declared as one that takes `const Field (&)[2]`",
              [] { untuned(doubling_three(three(), Storage().components(2))); });
  check_fails(SEMTUNE_COMPILE_FAILED,
              "call for pointwise(const Node& node, Output& f, const Field (&u)[3])",
              [] { untuned(doubling_three({})); });
  struct Two {
    double a, b;
  } two{1, 2};
  const auto with_struct = [&](const std::string& members) {
    return Operator(
               "scaled",
               "struct S { " + members +
                   " }; void pointwise(Node, Output (&f)[3], const S& s) {"
                   " for (int c = 0; c < 3; ++c) { f[c].direct = s.a; if (s.a > 9) f[c].r = 1; } }")
        .constants("given", two);
  };
  check_fails(SEMTUNE_VERIFY_FAILED, "can set a flux",
              [&] { untuned(with_struct("double a, b;").output("f", Terms::direct, three())); });
  check_fails(
      SEMTUNE_COMPILE_FAILED, "the constants given were declared with an example of 16 bytes",
      [&] { untuned(with_struct("float a, b;").output("f", Terms::flux_and_direct, three())); });
  const Plan plan =
      untuned(with_struct("double a, b;").output("f", Terms::flux_and_direct, three()));
  Array<double> f(plan, 12);
  const struct One {
    double a;
  } one{1};
  is_refused("the constants given have 8 bytes, but were declared with 16",
             [&] { plan.apply(1, {f}, {&one}); });
}

TEST_EVERYWHERE("A claim that the compiler cannot prove refuses the function", claims) {
  box.set("SEMTUNE_MODE", "no-tune");
  const auto claiming = [](const std::string& claim) {
    return Operator(
               "claims",
               "void pointwise(Node, Output& f, Field u) { const int sign = u.value < 1e9 ? 1 : 2;"
               " SEMTUNE_PROVE(" +
                   claim + ", \"it may be large\"); f.direct = sign * u.value; }")
        .output("f", Terms::direct)
        .field("u");
  };
  CHECK_NOTHROW(untuned(claiming("sign > 0")));
  check_fails(SEMTUNE_COMPILE_FAILED, "claims: it may be large",
              [&] { untuned(claiming("sign == 1")); });
}

TEST_CASE("An operator that has no diagonal says why") {
  const Sandbox box;
  const Options diagonal = Options().assemble(Assemble::diagonal);
  const auto scalar = [](const std::string& term, const Storage& of_u = {}) {
    return Operator("scalar",
                    "void pointwise(Node, Output& f, Field u) { f.direct = " + term + "; }")
        .output("f", Terms::direct)
        .field("u", of_u);
  };
  is_refused("f is not linear in u", [&] { untuned(scalar("u.value * u.r"), diagonal); });
  is_refused("f is not linear in u", [&] { untuned(scalar("u.value + 1"), diagonal); });
  is_refused("u and f differ in their nodes",
             [&] { untuned(scalar("u.value", Storage().lx(3)), diagonal); });
  is_refused("u and f differ in their components",
             [&] { untuned(doubling_three(three(), Storage().components(2)), diagonal); });
  is_refused("needs an element operator of your own", [&] { tune_or_load(4, diagonal); });
  is_refused("2 points cannot give its derivative",
             [&] { untuned(scalar("u.r", Storage().lx(3))); });
}

}  // namespace semtune::test
