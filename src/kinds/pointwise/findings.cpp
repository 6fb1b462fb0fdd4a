#include "kinds/pointwise/findings.hpp"

#include "kinds/pointwise/function_parameters.hpp"
#include "kinds/source.hpp"

namespace semtune::core {

// The kernels that include kernels/pointwise/check.h leave these strings.
void require_no_findings(const Declaration& op, const Binary& check) {
  const auto found = [&](const std::string& finding) {
    return check.code.find("semtune-finding:" + finding + ";") != std::string::npos;
  };
  if (found("parameters")) throw Error(SEMTUNE_COMPILE_FAILED, explain_wrong_parameters(op));
  for (std::size_t n = 0; n < op.outputs.size(); ++n) {
    const std::string number = std::to_string(n);
    if (found("copy" + number)) throw Error(SEMTUNE_COMPILE_FAILED, explain_copied_output(op, n));
    if (found("untraceable") || !(found("direct" + number) || found("flux" + number))) continue;
    fail(SEMTUNE_VERIFY_FAILED,
         "{}: pointwise can set {} of the output {}, which is not declared to have {}: declare it "
         "with SEMTUNE_FLUX_AND_DIRECT",
         op.name, op.outputs[n].flux ? "the term `direct`" : "a flux (`r`, `s` or `t`)",
         op.outputs[n].name, op.outputs[n].flux ? "one" : "fluxes");
  }
}

Source declaration_check_source(const PointwiseProblem& problem, const Target& target) {
  std::string calls;
  for (std::size_t n = 0; n < problem.op.outputs.size(); ++n) calls += fmt::format(" check({})", n);
  return problem.helper_source("declaration.h", target, target.wave_size,
                               macro("EACH_OUTPUT(check)", calls));
}

}  // namespace semtune::core
