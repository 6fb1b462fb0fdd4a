#include "neko/case_file/neko_case.hpp"

#include "neko/case_file/case_value.hpp"
#include "support/sandbox.hpp"

namespace semtune::test {
namespace {

std::string sample() { return read_file(SOURCE_DIR "/tests/case_file/sample.case"); }

std::string needs_in(const std::string& text) {
  Words needs;
  for (const auto& [op, lx, basis, lxd, quadrature, is_affine] : neko::kernels_of_case(text, {})) {
    needs.push_back(fmt::format("{}{}/{}{}{}", op->name, is_affine ? "_affine" : "", lx,
                                basis == Basis::gauss ? "g" : "",
                                lxd == 0 ? "" : fmt::format(">{}", lxd)));
  }
  return core::join(needs, " ") + " ";
}

std::string needs_with(const std::string& patch) {
  Json json = core::parse_json(sample());
  json["case"].merge_patch(core::parse_json(patch));
  return needs_in(json.dump());
}

}  // namespace

TEST_CASE("A case file gives the operators, the multigrid levels and the dealiasing") {
  CHECK_THAT(
      needs_in(sample()),
      Catch::Matchers::StartsWith(
          "ax_helm/8 ax_helm/4 ax_helm/2 ax_helm_vector/8 opgrad/8 cdtp/8 dudxyz/8 opgrad/12g "
          "interpolate/8>12 interpolate_transposed/8>12 advect/8>12 advect_affine/8>12 "
          "neko_fingerprint_of_samples/12 gather_scatter/8 ") &&
          CONTAINS("fdm/10 ") && CONTAINS("fdm/6 ") && CONTAINS("interpolate/4>8 "));
  CHECK_THAT(
      needs_with(
          R"({"numerics": {"polynomial_order": 3.0, "dealias": false}, "fluid": {"full_stress_formulation": true}})"),
      Catch::Matchers::StartsWith("ax_helm/4 ax_helm/3 ax_helm/2 ax_stress/4 opgrad/4 cdtp/4 "
                                  "dudxyz/4 conv1/4 gather_scatter/4 "));
  CHECK_THAT(
      needs_with(
          R"({"fluid": {"pressure_solver": {"preconditioner": {"type": "phmg", "pcoarsening_schedule": [5, 1]}}}})"),
      CONTAINS("ax_helm/8 ax_helm/6 ax_helm/2 ax_helm_vector"));
  CHECK_THAT(needs_with(R"({"fluid": {"pressure_solver": {"preconditioner": "jacobi"}}})"),
             CONTAINS("ax_helm/8 ax_helm_vector"));
  CHECK_THAT(
      needs_with(
          R"({"numerics": {"dealiased_polynomial_order": 10, "oifs": true}, "simulation_components": [{"type": "lambda2"}]})"),
      CONTAINS("convect_scalar/10g opgrad/10g ") && CONTAINS("lambda2/8") && !CONTAINS("advect/"));
}

TEST_CASE("A case file gives the gather-scatters of every size, on one rank or several") {
  CHECK_THAT(needs_in(sample()),
             CONTAINS(" gather_scatter_min/8 gather_scatter_max/8 pack_min/8 pack_max/8 ") &&
                 CONTAINS(" gather_scatter_vector/8 ") && CONTAINS(" dot_many/8 axpy_many/8 "));
  for (const int lx : {2, 4, 6, 8, 10}) {
    CHECK_THAT(needs_in(sample()),
               CONTAINS(fmt::format(" gather_scatter/{0} pack/{0} unpack_copy/{0} ", lx)));
  }
  const std::string plain = R"({"fluid": {"pressure_solver": null}, "scalars": [{}, )";
  CHECK_THAT(needs_with(plain + "{}]}"), !CONTAINS("/10 "));
  CHECK_THAT(needs_with(plain + R"({"source_terms": [{"type": "gradient_jump_penalty"}]}]})"),
             CONTAINS(" gather_scatter/10 pack/10 "));
}

TEST_CASE("A case file gives each level of a multigrid what its cycle runs there") {
  const auto needs_of = [](const std::string& preconditioner) {
    return needs_with(R"({"fluid": {"pressure_solver": {"preconditioner": )" + preconditioner +
                      "}}}");
  };
  CHECK_THAT(needs_of(R"({"type": "phmg", "pcoarsening_schedule": [4, 2]})"),
             CONTAINS(" gather_scatter/5 ") && CONTAINS(" gather_scatter/3 ") &&
                 CONTAINS(" interpolate/5>8 interpolate_transposed/5>8 ") &&
                 CONTAINS(" interpolate/3>5 ") && !CONTAINS("fdm"));
  CHECK_THAT(needs_of(R"({"type": "phmg", "smoother_cheby_acc": "schwarz"})"),
             CONTAINS(" fdm/10 ") && CONTAINS(" fdm/6 ") && CONTAINS(" interpolate/4>6 ") &&
                 !CONTAINS("fdm/4 ") && !CONTAINS("neko_restrict"));
  CHECK_THAT(needs_of(R"({"type": "hsmg"})"),
             CONTAINS(" neko_subtract/6 ") && CONTAINS(" neko_coarse_step/2 "));
  CHECK_THAT(needs_of(R"({"type": "hsmg", "coarse_grid": {"solver": "tamg"}})"),
             CONTAINS(" fdm/6 ") && CONTAINS(" dot3/2 ") && !CONTAINS("neko_restrict"));
}

TEST_CASE("A case file gives what Neko would use") {
  const Sandbox box;
  CHECK_THAT(needs_in(R"({"case": {"numerics": {"polynomial_order": 3, "polynomial_order": 5}}})"),
             CONTAINS("ax_helm/4 "));
  CHECK_THAT(needs_with(R"({"fluid": {"scheme": "compressible"}})"),
             CONTAINS("ax_helm_vector/8 ax_stress/8") && !CONTAINS("neko_curl"));
  CHECK_THAT(
      needs_with(
          R"({"fluid": {"pressure_solver": null, "velocity_solver": {"preconditioner": "hsmg"}}})"),
      CONTAINS("ax_helm/8 ax_helm/4 ax_helm/2"));
  CHECK_THAT(
      needs_with(
          R"({"constants": [{"name": "p", "value": 5}], "numerics": {"polynomial_order": "p"}})"),
      CONTAINS("ax_helm/6 ") && CONTAINS("opgrad/9g"));
  CHECK(box.messages().empty());
  CHECK_THAT(needs_with(R"({"numerics": {"polynomial_order": 16}})"),
             CONTAINS("ax_helm/17") && !CONTAINS("/25"));
  CHECK_THAT(core::join(box.messages()), CONTAINS("opgrad on 25 points") && CONTAINS("left out"));
}

// This takes under a second, and minutes with a parser whose time grows with the square of the
// size.
TEST_CASE("A case file near the size limit is read", "[unsanitized]") {
  std::string text = R"({"case": {"numerics": {"polynomial_order": 3}, "probes": [)";
  while (text.size() < neko::max_case_bytes / 2) text += "{},";
  text += R"(0], "names": {)";
  while (text.size() < neko::max_case_bytes - 100) text += fmt::format(R"("{}":0,)", text.size());
  const Sandbox box;
  write_file(box.path("large.case"), text + "}}}");
  const core::Finished finished =
      core::run_process({"prlimit", "--cpu=60", SEMTUNE_PROGRAM, "tune", "--mode", "load-only",
                         "--case", box.path("large.case")});
  CHECK_THAT(finished.errors, CONTAINS("ax_helm f64 lx 4 is not stored"));
}

TEST_CASE("A case file reads the same however it was saved") {
  const std::string text =
      GENERATE(as<std::string>{},
               "\xef\xbb\xbf{\"case\": {\"numerics\": {\"dealias\": true,\r\n\"polynomial_order\": "
               "7},\r\n\"fluid\": {\"pressure_solver\": {\"preconditioner\": \"hsmg\"}}}}\r\n",
               "{\"case\": { // a \"duct\n\"fluid\": {\"a\": \"\\\\\", \"b\": \"\\\"#\", "
               "\"pressure_solver\": {\"preconditioner\": \"hsmg\", ! caf\xe9\n}},\n\"numerics\": "
               "{\"polynomial_order\": 7, # was 9\n\"dealias\": true}}}");
  CHECK(needs_in(text) ==
        needs_with(R"({"fluid": {"velocity_solver": null, "pressure_solver": {"type": null}}})"));
}

TEST_CASE("A case file has numbers and strings as JSON-Fortran reads them") {
  const auto read = neko::parse_case;
  CHECK(read("[7., .5, -.5, +7, 007, -0, 1d-3, 2.D+2, 1.e1, 1.5-1, 1 000, 3e0, true, false,]")
            .dump() == "[7.0,0.5,-0.5,7,7,0,0.001,200.0,10.0,0.15,1000,3.0,true,false]");
  CHECK(read("{\"a \": \"1.\tb\r\nc\", \"caf\xe9\": 1}\x1a").dump() == R"({"a":"1.bc","café":1})");
  for (const std::string number : {".", "+", "1e", "1.2.3", "--1"})
    check_fails(SEMTUNE_BAD_ARGUMENT, "line 3", [&] { read("[\"a\nb\",\n" + number + "]"); });
  CHECK(needs_with(R"({"numerics": {"polynomial_order": "7", "dealias": 1, "oifs": "false"}})") ==
        needs_in(sample()));
  CHECK(needs_with(R"({"numerics": {"dealias": "true", "oifs": 0}})") == needs_in(sample()));
}

TEST_CASE("A case file has one scalar, or a list of them") {
  const std::string scalar = R"({"solver": {"preconditioner": "phmg"}})";
  const std::string single = needs_with(R"({"scalar": )" + scalar + "}");
  CHECK_THAT(single, CONTAINS("advect_scalar/8>12"));
  CHECK(needs_with(R"({"scalars": [{}, )" + scalar + "]}") == single);
  CHECK(needs_with(R"({"scalars": []})") == needs_in(sample()));
  CHECK(needs_with(R"({"scalar": {"enabled": false}, "scalars": [{}]})") == needs_in(sample()));
}

TEST_CASE("A case file may be UTF-16") {
  const Sandbox box;
  std::string text = "\xff\xfe";
  for (const char c : sample()) text += {c, '\0'};
  write_file(box.path("a.case"), text);
  CHECK_THAT(run_semtune({"tune", "--mode", "load-only", "--case", box.path("a.case")}).errors,
             CONTAINS("ax_helm f64 lx 8 is not stored"));
}

TEST_CASE("A bad case file names the field at fault") {
  const auto refused = [](const std::string& patch, const std::string& words) {
    check_fails(SEMTUNE_BAD_ARGUMENT, words, [&] { needs_with(patch); });
  };
  refused(R"({"numerics": null})", "case.numerics.polynomial_order is missing");
  refused(R"({"numerics": {"polynomial_order": 24}})", "from 1 to 23");
  refused(R"({"numerics": {"polynomial_order": 7.5}})", "is 7.5");
  refused(R"({"numerics": {"polynomial_order": "p"}})", "names 'p' of case.constants");
  refused(R"({"numerics": {"dealias": "yes"}})", "dealias must be true or false");
  check_fails(SEMTUNE_BAD_ARGUMENT, "line 2", [] { needs_in("{\n\"case\" 1}"); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "nests deeper", [] { needs_in(std::string(1 << 20, '[')); });
  check_fails(SEMTUNE_BAD_ARGUMENT, "longer than", [] { needs_in(std::string(5 << 20, ' ')); });
}

}  // namespace semtune::test
