#include "tuner/declaration.hpp"

#include "sem/parameters.hpp"
#include "space/source.hpp"

namespace semtune::core {

// kernels/checks/declaration.h leaves these strings.
void require_no_findings(const Operator& op, const Binary& check) {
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

void check_declaration(Job& job) {
  if (!job.problem.op.own) return;
  const Built check =
      job.builder.build({{.source = assemble_declaration_check(job.problem, job.target())}})
          .front();
  require_binary(job.problem, check);
  require_no_findings(job.problem.op, check.binary);
}

}  // namespace semtune::core
