#include "kinds/pointwise/findings.hpp"

#include "kinds/pointwise/function_parameters.hpp"
#include "kinds/source.hpp"

namespace semtune::core {

void refuse_read_outside_table(const Declaration& op, std::size_t input) {
  const ArraySpec& table = op.inputs[input];
  fail(SEMTUNE_COMPILE_FAILED,
       "{0}: pointwise reads outside {1}, whose declaration gives it {2} {3}, so that its first is "
       "{1}[0] and its last is {1}[{4}]",
       op.name, table.name, table.values, table.values == 1 ? "value" : "values", table.values - 1);
}

void refuse_undeclared_term(const Declaration& op, const ArraySpec& output) {
  fail(SEMTUNE_VERIFY_FAILED,
       "{}: pointwise can set {} of the output {}, which is not declared to have {}: declare it "
       "with SEMTUNE_FLUX_AND_DIRECT",
       op.name, has_flux_terms(output.terms) ? "the term `direct`" : "a flux (`r`, `s` or `t`)",
       output.name, has_flux_terms(output.terms) ? "one" : "fluxes");
}

// The kernels that include kernels/pointwise/check.h leave these strings.
void require_no_findings(const PointwiseProblem& problem, const Binary& check) {
  const Declaration& op = problem.op;
  const auto found = [&](const std::string& finding) {
    return check.code.find("semtune-finding:" + finding + ";") != std::string::npos;
  };
  constexpr std::string_view unproved = "semtune-finding:unproved:";
  if (const std::size_t at = check.code.find(unproved); at != std::string::npos)
    fail(SEMTUNE_COMPILE_FAILED, "{}: {}", op.name, &check.code[at + unproved.size()]);
  if (found("parameters")) throw Error(SEMTUNE_COMPILE_FAILED, explain_wrong_parameters(op));
  for (std::size_t n = 0; n < op.outputs.size(); ++n) {
    const std::string number = std::to_string(n);
    if (found("copy" + number)) throw Error(SEMTUNE_COMPILE_FAILED, explain_copied_output(op, n));
    if (found("untraceable") || !(found("direct" + number) || found("flux" + number))) continue;
    refuse_undeclared_term(op, op.outputs[n]);
  }
  for (std::size_t n = 0; n < op.inputs.size(); ++n) {
    const std::string number = std::to_string(n);
    if (found("narrow" + number))
      throw Error(SEMTUNE_COMPILE_FAILED, explain_narrowed_input(op, n));
    if (found("size" + number)) {
      fail(SEMTUNE_COMPILE_FAILED,
           "{}: the constants {} were declared with an example of {} bytes, but the struct that "
           "pointwise takes has another size",
           op.name, op.inputs[n].name, op.inputs[n].values);
    }
    if (found("beyond" + number) && !found("anywhere" + number)) refuse_read_outside_table(op, n);
  }
  for (std::size_t n = 0; n < op.outputs.size(); ++n) {
    if (found("set" + std::to_string(n))) continue;
    const ArraySpec& output = op.outputs[n];
    fail(SEMTUNE_COMPILE_FAILED,
         "{}: for every input, pointwise leaves the output {} {}; it has to assign its result to "
         "that parameter, and what it returns is not used",
         op.name, output.name, output.is_in_place() || output.is_reduced() ? "alone" : "at zero");
  }
  if (found("derivative")) require_fit(op, "a field's derivatives", problem.misfit.of_derivatives);
  if (found("place"))
    require_fit(op, "the points' weights or coordinates", problem.misfit.of_places);
}

Source declaration_check_source(const PointwiseProblem& problem, const Target& target) {
  const auto for_each = [](std::size_t count) {
    std::string calls;
    for (std::size_t n = 0; n < count; ++n) calls += fmt::format(" check({})", n);
    return calls;
  };
  return problem.helper_source("declaration.h", target, target.wave_size,
                               macro("EACH_OUTPUT(check)", for_each(problem.op.outputs.size())) +
                                   macro("EACH_INPUT(check)", for_each(problem.op.inputs.size())));
}

}  // namespace semtune::core
