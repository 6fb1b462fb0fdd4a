// What the back end for libCEED serves, against libCEED's own reference.
#include "adapters/libceed/program.hpp"

namespace semtune::test::on_ceed {
namespace {

// Describes one way to set the QFunction `coupled` up.
struct Case {
  int dim, components, lx, points, coefficients_lx;
  Order order;
  CeedQuadMode rule = CEED_GAUSS;
  double length = 2;
};

Results every_use(Program& program, const Case& of) {
  program.law.dim = of.dim;
  program.law.components = of.components;
  const auto basis = [&](int components, int lx) {
    return program.basis(of.dim, components, lx, of.points, of.rule, of.length);
  };
  CeedElemRestriction nodes = program.nodes(of.dim, of.lx, of.components, of.order);
  CeedElemRestriction others = program.nodes(of.dim, of.coefficients_lx, 1, Order::interleaved);
  const int points = Program::power(of.points, of.dim);
  CeedElemRestriction stored = program.strided(points, 2, of.order != Order::interleaved);
  CeedVector kept = program.vector(stored);
  const Program::Field values{CEED_EVAL_INTERP, of.components, nodes, basis(of.components, of.lx)};
  const Program::Field slopes{CEED_EVAL_GRAD, of.dim * of.components, nodes, values.basis};
  // The back ends lay their own strides out in different ways, so those get equal values.
  CeedVector given = program.vector(stored);
  if (of.order == Order::interleaved) CeedVectorSetValue(given, 0.7);
  CeedOperator op = program.op(
      coupled, coupled_loc,
      {values,
       slopes,
       {CEED_EVAL_GRAD, of.dim, others, basis(1, of.coefficients_lx), program.vector(others)},
       {CEED_EVAL_WEIGHT, 1, CEED_ELEMRESTRICTION_NONE, values.basis, CEED_VECTOR_NONE},
       {CEED_EVAL_NONE, 2, stored, CEED_BASIS_NONE, given}},
      {values, slopes, {CEED_EVAL_NONE, 2, stored, CEED_BASIS_NONE, kept}});
  const auto sorted = [](Scalars all) {
    std::ranges::sort(all);
    return all;
  };
  CeedVector u = program.vector(nodes);
  CeedVector f = program.vector(nodes);
  Results results{Program::applied(op, u, f), sorted(Program::values_of(kept))};
  results.push_back(Program::applied(op, u, f, CeedOperatorApplyAdd));
  results.push_back(sorted(Program::values_of(kept)));
  CeedOperatorLinearAssembleDiagonal(op, f, CEED_REQUEST_IMMEDIATE);
  results.push_back(Program::values_of(f));
  if (of.order == Order::gaps || of.order == Order::per_element) return results;
  CeedVector blocks = program.vector(nodes, -1, 1, of.components);
  CeedOperatorLinearAssembleAddPointBlockDiagonal(op, blocks, CEED_REQUEST_IMMEDIATE);
  results.push_back(Program::values_of(blocks));
  return results;
}

Results scaled_twice(Program& program) {
  CeedElemRestriction nodes = program.nodes(2, 2, 1, Order::interleaved);
  CeedOperator op = program.on_values(scaled, scaled_loc, nodes, program.basis(2, 1, 2, 3));
  CeedVector u = program.vector(nodes);
  CeedVector f = program.vector(nodes);
  Results results{Program::applied(op, u, f)};
  CHECK((Program::applied(op, u, f) == results[0]).min());
  Law* law = nullptr;
  CeedQFunctionContextGetData(program.context, CEED_MEM_HOST, static_cast<void*>(&law));
  law->factor *= -2;
  CeedQFunctionContextRestoreData(program.context, static_cast<void*>(&law));
  results.push_back(Program::applied(op, u, f));
  results.push_back(Program::values_of(u));
  return results;
}

}  // namespace

TEST_CASE("libCEED: every use of an operator is served, in each layout and on each kind of basis") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  const Case of = GENERATE(Case{3, 2, 3, 4, 2, Order::interleaved},
                           Case{2, 3, 3, 3, 3, Order::by_component, CEED_GAUSS_LOBATTO},
                           Case{2, 2, 2, 3, 3, Order::gaps, CEED_GAUSS, 1},
                           Case{1, 2, 4, 4, 2, Order::per_element});
  CAPTURE(of.dim, of.order);
  const std::string log =
      log_of_agreeing(box, [&](Program& program) { return every_use(program, of); });
  CHECK_THAT(log, CONTAINS("took over coupled") && CONTAINS("took over the diagonal of coupled") &&
                      !CONTAINS("left to"));
}

TEST_CASE("libCEED: a composite with a boundary is served, and so are transfers between orders") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  const std::string log = log_of_agreeing(box, [](Program& program) {
    CeedElemRestriction nodes = program.nodes(3, 3, 1, Order::interleaved);
    CeedElemRestriction coarse = program.nodes(3, 2, 1, Order::interleaved);
    CeedOperator volume = program.on_values(scaled, scaled_loc, nodes, program.basis(3, 1, 3, 4));
    CeedOperator all = nullptr;
#if CEED_VERSION_GE(0, 13, 0)
    const auto [create, add] =
        std::pair(&CeedOperatorCreateComposite, &CeedOperatorCompositeAddSub);
#else
    const auto [create, add] = std::pair(&CeedCompositeOperatorCreate, &CeedCompositeOperatorAddSub);
#endif
    create(program.ceed, &all);
    add(program.keep(all, CeedOperatorDestroy), volume);
    add(all, program.on_values(scaled, scaled_loc, program.nodes(3, 3, 1, Order::interleaved, 2),
                               program.basis(2, 1, 3, 3)));
    CeedVector u = program.vector(nodes);
    CeedVector f = program.vector(nodes);
    Results results{Program::applied(all, u, f), Program::applied(all, u, f, CeedOperatorApplyAdd)};
    CeedOperatorLinearAssembleDiagonal(all, f, CEED_REQUEST_IMMEDIATE);
    results.push_back(Program::values_of(f));

    std::array<CeedOperator, 3> level{};
    CeedOperatorMultigridLevelCreate(volume, program.vector(nodes, 1, 2), coarse,
                                     program.basis(3, 1, 2, 4), level.data(), &level[1], &level[2]);
    for (CeedOperator made : level) program.keep(made, CeedOperatorDestroy);
    CeedVector few = program.vector(coarse);
    results.push_back(Program::applied(level[1], few, f));
    results.push_back(Program::applied(level[2], u, few));
    return results;
  });
  CHECK_THAT(log, CONTAINS("took over scaled at lx 3 to 4: 2 calls") &&
                      CONTAINS("took over scaled at lx 3: 2 calls") &&
                      CONTAINS("took over the diagonal of scaled at lx 3: 1 call") &&
                      CONTAINS("took over scale at lx 3: 2 calls") && !CONTAINS("left to"));
}

TEST_CASE("libCEED: a function with a narrow domain is verified on the program's values") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  CHECK_THAT(log_of_agreeing(box,
                             [](Program& program) {
                               CeedElemRestriction nodes =
                                   program.nodes(2, 2, 1, Order::interleaved);
                               CeedOperator op = program.on_values(logarithm, logarithm_loc, nodes,
                                                                   program.basis(2, 1, 2, 2));
                               return Results{Program::applied(op, program.vector(nodes, 60, 70),
                                                               program.vector(nodes))};
                             }),
             CONTAINS("took over logarithm"));
}

TEST_CASE("libCEED: a run is recorded, tuned offline, loaded with no compiler, and checked") {
  Sandbox box;
  box.set("SEMTUNE_EFFORT", "quick");
  box.set("SEMTUNE_MODE", "load-only");
  box.set("SEMTUNE_RECORD", box.path("requests"));
  CHECK_THAT(log_of_agreeing(box, scaled_twice), CONTAINS("since it is not stored: 3 calls"));
  box.set("SEMTUNE_RECORD", "");
  CHECK(rows_of({"tune", "--requests", box.path("requests"), "--mode", "auto"}).at(0)["source"] ==
        "tuned");
  box.set("SEMTUNE_CXX", "/nonexistent");
  CHECK_THAT(log_of_agreeing(box, scaled_twice),
             CONTAINS("took over scaled at lx 2 to 3: 3 calls"));
  box.set("SEMTUNE_CEED_CHECK", "on");
  CHECK_THAT(log_of_agreeing(box, scaled_twice), CONTAINS("3 calls; 3 checked, 0 differing"));
}

TEST_CASE("libCEED: a pin names a QFunction, and one that cannot run is an error") {
  Sandbox box;
  box.set("SEMTUNE_STRATEGY", "scaled:batch,eb=5,exact");
  CHECK_THAT(log_of_agreeing(box, scaled_twice), CONTAINS("batch,eb=5,exact"));
  box.set("SEMTUNE_STRATEGY", "scaled:pencil");
  box.set("CEED_ERROR_HANDLER", "store");
  Program program(own_resource());
  CeedElemRestriction nodes = program.nodes(2, 2, 1, Order::interleaved);
  CeedOperator op = program.on_values(scaled, scaled_loc, nodes, program.basis(2, 1, 2, 3));
  CHECK(CeedOperatorApply(op, program.vector(nodes), program.vector(nodes),
                          CEED_REQUEST_IMMEDIATE) == CEED_ERROR_BACKEND);
  const char* message = nullptr;
  CeedGetErrorMessage(program.ceed, &message);
  CHECK_THAT(message, CONTAINS("cannot run"));
}

TEST_CASE("libCEED: a restriction works by itself, also after its Ceed is destroyed") {
  REQUIRE(semtune_ceed_register() == CEED_ERROR_SUCCESS);
  const CeedCopyMode mode = GENERATE(CEED_COPY_VALUES, CEED_USE_POINTER, CEED_OWN_POINTER);
  const std::vector<CeedInt> offsets{2, 1, 1, 0};
  auto* given = static_cast<CeedInt*>(std::malloc(sizeof(CeedInt) * offsets.size()));
  std::ranges::copy(offsets, given);
  Ceed ceed = nullptr;
  CeedInit(own_resource(), &ceed);
  CeedElemRestriction restriction = nullptr;
  CeedElemRestrictionCreate(ceed, 2, 2, 2, 3, 6, CEED_MEM_HOST, mode, given, &restriction);
  if (mode == CEED_COPY_VALUES) std::fill_n(given, offsets.size(), 0);
  CeedVector at_nodes = nullptr;
  CeedVector in_elements = nullptr;
  CeedElemRestrictionCreateVector(restriction, &at_nodes, &in_elements);
  CeedMemType memory{};
  CeedGetPreferredMemType(ceed, &memory);
  CeedDestroy(&ceed);

  Scalars values{1, 2, 3, 10, 20, 30};
  CeedVectorSetArray(at_nodes, CEED_MEM_HOST, CEED_COPY_VALUES, std::begin(values));
  CeedElemRestrictionApply(restriction, CEED_NOTRANSPOSE, at_nodes, in_elements,
                           CEED_REQUEST_IMMEDIATE);
  const Scalars due = memory == CEED_MEM_HOST ? Scalars{3, 2, 30, 20, 2, 1, 20, 10}
                                              : Scalars{3, 2, 2, 1, 30, 20, 20, 10};
  CHECK((Program::values_of(in_elements) == due).min());
  CeedElemRestrictionApply(restriction, CEED_TRANSPOSE, in_elements, at_nodes,
                           CEED_REQUEST_IMMEDIATE);
  CHECK((Program::values_of(at_nodes) == Scalars{2, 6, 6, 20, 60, 60}).min());

  CeedVectorDestroy(&at_nodes);
  CeedVectorDestroy(&in_elements);
  CeedElemRestrictionDestroy(&restriction);
  if (mode != CEED_OWN_POINTER) std::free(given);
}  // NOLINT(clang-analyzer-unix.Malloc): the restriction has freed what it owned

TEST_CASE("libCEED: our resource is deterministic, and no short name leads to it") {
  REQUIRE(semtune_ceed_register() == CEED_ERROR_SUCCESS);
  bool is_deterministic = false;
  CeedIsDeterministic(Program(own_resource()).ceed, &is_deterministic);
  CHECK(is_deterministic);
  const Program program("/cpu/self");
  const char* name = nullptr;
  CeedGetResource(program.ceed, &name);
  CHECK_THAT(name, !CONTAINS("semtune"));
}

}  // namespace semtune::test::on_ceed
