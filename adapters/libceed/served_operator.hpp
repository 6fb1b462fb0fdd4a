// Runs one operator of libCEED, with semtune where that can and else with libCEED's own code.
#pragma once

#include <map>

#include "libceed/plan.hpp"

namespace semtune::ceed {

// It is made at the operator's first use, when its fields can no longer change.
class ServedOperator {
 public:
  explicit ServedOperator(CeedOperator op);

  // An assembly has no `in`.
  void run(Use use, CeedVector in, CeedVector out, CeedRequest* request);

 private:
  // Holds the arguments of one call.
  struct Call {
    Use use;
    CeedVector in, out;
    CeedRequest* request;

    [[nodiscard]] CeedVector vector_of(const Operand& operand, bool is_input) const;
  };

  [[nodiscard]] std::span<const Operand> outputs_of(Use use) const;
  [[nodiscard]] adapter::Work work_of(Use use) const;
  [[nodiscard]] bool fills_outputs(const Call& call) const;
  void require_usable_vectors(const Call& call) const;
  const Plan& plan_of(const Call& call);
  const Plan& add_plan(Use use, std::span<const CeedScalar* const> inputs);
  void serve(const Plan& plan, Call call);
  void launch(const Plan& plan, const Call& call) const;
  void leave_to_libceed(const Call& call) const;

  CeedOperator op_;
  Ceed ceed_;
  Adapter& adapter_;
  QFunction function_;
  std::unique_ptr<const Description> description_;  // it is null if the operator is unsuited
  ContextWords context_;
  // A program may give the context another size.
  std::map<std::pair<Use, std::size_t>, Plan> plans_;
  // Says why there is no plan. A reason for `add` holds for every use.
  std::map<Use, std::string> refusals_;
};

}  // namespace semtune::ceed
