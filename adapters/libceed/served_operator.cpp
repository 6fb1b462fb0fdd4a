#include "libceed/served_operator.hpp"

#include <algorithm>

#include "common/failure.hpp"
#include "common/plans.hpp"
#include "libceed/outputs.hpp"
#include "libceed/vectors.hpp"

namespace semtune::ceed {
namespace {

std::int64_t length_of(CeedVector vector) { return get(CeedVectorGetLength, vector); }

// Other failures are the user's to mend, or the machine's.
bool is_operators_fault(const Error& error) {
  return std::ranges::count(std::array{SEMTUNE_BAD_ARGUMENT, SEMTUNE_CACHE_MISS, SEMTUNE_NO_MEMORY,
                                       SEMTUNE_COMPILE_FAILED, SEMTUNE_VERIFY_FAILED},
                            error.status()) > 0;
}

}  // namespace

CeedVector ServedOperator::Call::vector_of(const Operand& operand, bool is_input) const {
  if (!operand.is_active()) return operand.vector;
  return is_input ? in : out;
}

ServedOperator::ServedOperator(CeedOperator op)
    : op_(op),
      ceed_(borrow(CeedOperatorGetCeed, op, CeedDestroy)),
      adapter_(Adapter::of(ceed_)),
      function_(op) {
  try {
    description_ = std::make_unique<const Description>(op, adapter_.spaces());
  } catch (const Unsuited& reason) {
    refusals_[Use::add] = reason.what();
  } catch (const Error& error) {
    if (!is_operators_fault(error)) throw;
    refusals_[Use::add] = error.what();
  }
}

std::span<const Operand> ServedOperator::outputs_of(Use use) const {
  const std::span<const Operand> all = description_->outputs.operands;
  return assembles(use) ? all.first(1) : all;
}

adapter::Work ServedOperator::work_of(Use use) const {
  const char* part = use == Use::diagonal ? "the diagonal of " : "the point blocks of ";
  adapter::Work work{.name = adapter_.lasting((assembles(use) ? part : "") + function_.name())};
  if (!description_) return work;
  work.lx = description_->lx;
  work.to_lx = description_->points != work.lx ? description_->points : 0;
  return work;
}

void ServedOperator::run(Use use, CeedVector in, CeedVector out, CeedRequest* request) {
  adapter::Ledger& ledger = adapter_.ledger();
  Call call{.use = use, .in = in, .out = out, .request = request};
  if (use == Use::overwrite && description_ && !fills_outputs(call)) {
    clear_outputs(op_, out);
    call.use = Use::add;
  }
  const Plan* plan = nullptr;
  try {
    plan = &plan_of(call);
  } catch (const Unsuited& reason) {
    ledger.leave_to_solver(work_of(use).title(), reason.what());
    return leave_to_libceed(call);
  }
  serve(*plan, call);
}

bool ServedOperator::fills_outputs(const Call& call) const {
  const std::span<const Operand> outputs = outputs_of(call.use);
  const auto is_filled = [&](const Operand& output) {
    CeedVector vector = call.vector_of(output, false);
    return output.space->layout && is_vector(vector) && length_of(vector) == output.space->length;
  };
  return std::ranges::all_of(outputs, is_filled) &&
         (!is_vector(call.out) || std::ranges::any_of(outputs, &Operand::is_active));
}

// What is an error here is left for libCEED to report.
void ServedOperator::require_usable_vectors(const Call& call) const {
  std::vector<CeedVector> written;
  const auto require_usable = [&](const Operand& operand, bool is_input) {
    CeedVector vector = call.vector_of(operand, is_input);
    const int blocks = call.use == Use::point_blocks && !is_input ? operand.space->components : 1;
    if (!is_vector(vector) || length_of(vector) < blocks * operand.space->length)
      throw Unsuited("a vector is missing or too short");
    if (std::ranges::count(written, vector) > 0)
      throw Unsuited("an output shares its vector with another field");
    if (!is_input) written.push_back(vector);
  };
  for (const Operand& output : outputs_of(call.use)) require_usable(output, false);
  for (const Operand& input :
       std::span(description_->inputs.operands).subspan(assembles(call.use) ? 1 : 0))
    require_usable(input, true);
}

const Plan& ServedOperator::plan_of(const Call& call) {
  for (const Use use : {Use::add, call.use}) {
    if (refusals_.contains(use)) throw Unsuited(refusals_.at(use));
  }
  if (assembles(call.use)) description_->require_square();
  if (call.use == Use::point_blocks && !outputs_of(call.use).front().space->layout)
    throw Unsuited("its values do not fill their vector");
  require_usable_vectors(call);
  function_.read_context(context_);
  const auto key = [&](Use use) { return std::pair(use, context_.size()); };
  if (const auto known = plans_.find(key(call.use)); known != plans_.end()) return known->second;

  BorrowedArrays arrays(adapter_.memory());
  std::vector<const CeedScalar*> inputs;
  for (const Operand& input : description_->inputs.operands) {
    CeedVector vector = call.vector_of(input, true);
    inputs.push_back(vector != nullptr ? arrays.to_read(vector) + input.space->first : nullptr);
  }
  // Only the plan of the operator itself is verified against the program's own function.
  if (assembles(call.use) && !plans_.contains(key(Use::overwrite)) &&
      !plans_.contains(key(Use::add)))
    add_plan(Use::add, inputs);
  return add_plan(call.use, inputs);
}

const Plan& ServedOperator::add_plan(Use use, std::span<const CeedScalar* const> inputs) {
  std::string reason;
  try {
    return plans_
        .emplace(std::pair(use, context_.size()),
                 plan_for(use, *description_, function_, context_, inputs, adapter_))
        .first->second;
  } catch (const Unsuited& unsuited) {
    reason = unsuited.what();
  } catch (const Error& error) {
    if (!is_operators_fault(error)) throw;
    log(adapter_.options(), LogLevel::warn,
        fmt::format("{} is left to libCEED: {:.1000}", work_of(use).name, error.what()));
    reason = error.status() == SEMTUNE_CACHE_MISS ? "it is not stored"
                                                  : "it could not be compiled and verified";
  }
  throw Unsuited(refusals_[assembles(use) ? use : Use::add] = reason);
}

void ServedOperator::serve(const Plan& plan, Call call) {
  const adapter::Work work = work_of(call.use);
  // A check changes the input for a moment, so it gets a copy.
  std::optional<OwnVector> copy;
  if (adapter_.ledger().will_check(work)) {
    if (call.use == Use::overwrite) clear_outputs(op_, call.out);
    if (is_vector(call.in) &&
        std::ranges::any_of(description_->inputs.operands, &Operand::is_active)) {
      ceed::call(CeedVectorCopy(call.in, copy.emplace(ceed_, length_of(call.in)).get()));
      call.in = copy->get();
    }
  }
  const auto touched = [&] {
    BorrowedArrays arrays(adapter_.memory());
    const auto region = [&](CeedVector vector) {
      return adapter::Region{.data = arrays.to_write(vector, true), .values = length_of(vector)};
    };
    adapter::Touched all;
    for (const Operand& output : outputs_of(call.use))
      all.outputs.push_back(region(call.vector_of(output, false)));
    if (copy) all.fields.push_back(region(call.in));
    return all;
  };
  const auto run = [&] {
    try {
      launch(plan, call);
    } catch (const Error& error) {
      if (error.status() != SEMTUNE_BAD_ARGUMENT) throw;
      adapter_.ledger().leave_to_solver(work.title(), error.what());
      leave_to_libceed(call);
    }
  };
  const adapter::Service service{
      .work = work, .stream = nullptr, .touched = std::cref(touched), .run = std::cref(run)};
  adapter::Next next{};
  do {
    next = adapter_.ledger().serve(service);
    if (next != adapter::Next::nothing) leave_to_libceed(call);
  } while (next == adapter::Next::solvers_own_and_ask_again);
}

void ServedOperator::launch(const Plan& plan, const Call& call) const {
  BorrowedArrays arrays(adapter_.memory());
  adapter::Inputs inputs;
  for (const Operand& input :
       std::span(description_->inputs.operands).subspan(assembles(call.use) ? 1 : 0))
    inputs.push_back(arrays.to_read(call.vector_of(input, true)) + input.space->first);
  if (!context_.empty()) inputs.push_back(context_.data());
  adapter::Outputs outputs;
  for (const Operand& output : outputs_of(call.use))
    outputs.push_back(arrays.to_write(call.vector_of(output, false), call.use != Use::overwrite) +
                      output.space->first);
  adapter::apply(plan, description_->elements, outputs, inputs, nullptr);
}

void ServedOperator::leave_to_libceed(const Call& call) const {
  CeedOperator own = get(CeedOperatorGetFallback, op_);
  switch (call.use) {
    case Use::overwrite:
      return ceed::call(CeedOperatorApply(own, call.in, call.out, call.request));
    case Use::add:
      return ceed::call(CeedOperatorApplyAdd(own, call.in, call.out, call.request));
    case Use::diagonal:
      return ceed::call(CeedOperatorLinearAssembleAddDiagonal(own, call.out, call.request));
    case Use::point_blocks:
      return ceed::call(
          CeedOperatorLinearAssembleAddPointBlockDiagonal(own, call.out, call.request));
  }
}

}  // namespace semtune::ceed
