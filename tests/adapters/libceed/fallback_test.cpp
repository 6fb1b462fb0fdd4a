// What the back end leaves to libCEED, which must then give the right values.
#include "adapters/libceed/program.hpp"

namespace semtune::test::on_ceed {
namespace {

// Two operators with the same QFunction are each applied twice, the last time to large values.
Scene applying(CeedQFunctionUser function, const std::string& source, double largest = 1) {
  return [=](Program& program) {
    CeedElemRestriction nodes = program.nodes(2, 2, 1, Order::interleaved);
    Results results;
    for (int n = 0; n < 2; ++n) {
      CeedOperator op = program.on_values(function, source, nodes, program.basis(2, 1, 2, 3));
      for (const double most : {1.0, largest})
        results.push_back(
            Program::applied(op, program.vector(nodes, 0, most), program.vector(nodes)));
    }
    results.push_back({program.law.factor, program.law.failures > 0 ? 1.0 : 0.0});
    return results;
  };
}

void check_one_warning(Sandbox& box, const Scene& scene, const std::string& words) {
  box.set("SEMTUNE_MODE", "no-tune");
  CHECK_THAT(log_of_agreeing(box, scene),
             CONTAINS(words) && CONTAINS("could not be compiled and verified: 4 calls") &&
                 !CONTAINS("took over"));
  CHECK(std::ranges::count_if(box.messages(), [](const std::string& message) {
          return message.find("is left to libCEED") != std::string::npos;
        }) == 1);
}

}  // namespace

TEST_CASE("libCEED: a QFunction that may write to its context falls back, with one warning") {
  Sandbox box;
  check_one_warning(box, applying(counts_failures, counts_failures_loc, 200),
                    "it may write to its context");
}

TEST_CASE("libCEED: on the CPU, a QFunction that may return an error falls back") {
  Sandbox box;
  check_one_warning(box, applying(may_fail, may_fail_loc), "it may return an error");
}

TEST_CASE("libCEED: a source that is missing, broken or another function's falls back") {
  Sandbox box;
  const auto [name, body, words] = GENERATE(table<std::string, std::string, std::string>(
      {{"missing", "", "its source file was not found"},
       {"broken", "out[0][0] = unknown;", "unknown"},
       {"stale", "out[0][0] = 3.001 * in[0][0];", "stale is left to libCEED"}}));
  if (!body.empty()) {
    write_file(box.path("a folder/source.h"),
               "CEED_QFUNCTION(" + name +
                   ")(void*, CeedInt, const CeedScalar* const* in, CeedScalar* const* out) {" +
                   body + " return 0; }");
  }
  check_one_warning(box, applying(scaled, box.path("a folder/source.h:" + name)), words);
}

TEST_CASE("libCEED: the closing list says why an operator was left to it") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  const std::string log = log_of_agreeing(box, [](Program& program) {
    CeedElemRestriction nodes = program.nodes(2, 2, 1, Order::interleaved);
    const Scalars table{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8};
    const CeedScalar* values = std::begin(table);
    CeedBasis dense = nullptr;
    CeedBasis uneven = nullptr;
    CeedBasisCreateH1(program.ceed, CEED_TOPOLOGY_QUAD, 1, 4, 1, values, values, values, values,
                      &dense);
    CeedBasisCreateTensorH1(program.ceed, 2, 1, 2, 2, values, values, values, values, &uneven);
    const CeedScalar factor = 5;
    program.law.elsewhere = &factor;
    Results results;
    for (CeedBasis basis : {program.keep(dense, CeedBasisDestroy),
                            program.keep(uneven, CeedBasisDestroy), program.basis(2, 1, 2, 2)}) {
      CeedOperator op = program.on_values(scaled, scaled_loc, nodes, basis);
      results.push_back(Program::applied(op, program.vector(nodes), program.vector(nodes)));
    }
    return results;
  });
  CHECK_THAT(log, CONTAINS("a basis is no tensor product") &&
                      CONTAINS("do not share Gauss or Lobatto nodes") &&
                      CONTAINS("its context holds a pointer") && !CONTAINS("took over") &&
                      !CONTAINS("is left to"));
}

TEST_CASE("libCEED: two vectors on the same memory are left to it") {
  Sandbox box;
  box.set("SEMTUNE_MODE", "no-tune");
  CHECK_THAT(
      log_of_agreeing(
          box,
          [](Program& program) {
            CeedElemRestriction nodes = program.nodes(2, 2, 1, Order::per_element);
            CeedOperator op =
                program.on_values(scaled, scaled_loc, nodes, program.basis(2, 1, 2, 2));
            const std::array vectors{program.vector(nodes), program.vector(nodes)};
            Scalars both = Program::values_of(vectors[0]);
            for (CeedVector vector : vectors)
              CeedVectorSetArray(vector, CEED_MEM_HOST, CEED_USE_POINTER, std::begin(both));
            return Results{Program::applied(op, vectors[0], vectors[1], CeedOperatorApplyAdd)};
          }),
      CONTAINS("overlaps"));
}

}  // namespace semtune::test::on_ceed
