#include "libceed/plan.hpp"

#include <algorithm>

#include "common/failure.hpp"
#include "libceed/reference.hpp"
#include "libceed/samples.hpp"

namespace semtune::ceed {
namespace {

// Trials on a copy of the context would reach the program's memory through a pointer, and the
// offline job would find nothing there.
void require_plain_data(const ContextWords& context, Adapter& adapter) {
  if (std::span(context).size_bytes() > 4096) throw Unsuited("its context has over 4 KiB");
  const adapter::ArrayAccess access(adapter.device(), precision, nullptr);
  for (const std::uint64_t word : context) {
    if (word >> 16U == 0 || word >> 57U != 0) continue;
    const auto* address = std::bit_cast<const void*>(word);
    // A small integer that is followed by padding can look like an address on the host.
    const bool may_be_padded = std::abs(std::int64_t{static_cast<std::int32_t>(word)}) < 1 << 16;
    if ((!may_be_padded && access.is_on_host(address)) ||
        adapter.device().allocation_id(address) != 0)
      throw Unsuited("its context holds a pointer");
  }
}

Terms terms_of(const Operand& output, Use use) {
  Terms terms = output.has_values ? Terms::direct : Terms::flux;
  if (output.has_gradients) terms = terms | Terms::flux;
  if (output.lx == 0) terms = Terms::at_points;
  if (output.space->numbering) terms = terms | Terms::to_nodes;
  return use == Use::overwrite ? terms : terms | Terms::in_place;
}

// Gives the operands their spaces. The first numbering of the plan's lx goes into the options.
class StorageChoice {
 public:
  StorageChoice(int lx, Options& options) : lx_(lx), options_(options) {}

  Storage operator()(const Operand& operand) {
    const Space& space = *operand.space;
    Storage storage = space.storage();
    if (!space.numbering)
      return operand.lx > 0 && operand.lx != lx_ ? storage.lx(operand.lx) : storage;
    if (shared_ == nullptr && operand.lx == lx_) {
      shared_ = &space;
      options_.numbering(*space.numbering);
    }
    return shared_ == &space ? storage : storage.numbering(*space.numbering);
  }

 private:
  int lx_;
  Options& options_;
  const Space* shared_ = nullptr;
};

Options options_for(Use use, const Description& op, Options options) {
  options.dim(op.dim).elements(op.elements).basis(op.rules.nodes);
  if (op.points != op.lx || op.rules.points != op.rules.nodes)
    options.lxd(op.points).quadrature(op.rules.points);
  if (assembles(use))
    options.assemble(use == Use::diagonal ? Assemble::diagonal : Assemble::point_blocks);
  return options;
}

}  // namespace

Plan plan_for(Use use, const Description& op, const QFunction& function,
              const ContextWords& context, std::span<const CeedScalar* const> inputs,
              Adapter& adapter) {
  const adapter::NoTraps no_traps;
  require_plain_data(context, adapter);
  // On the CPU, libCEED runs the program's own function and passes its errors on.
  const bool is_on_cpu = adapter.memory() == CEED_MEM_HOST;
  HostReference reference{.op = op,
                          .function = function.on_host(),
                          .context_words = context.size(),
                          .adds = use != Use::overwrite};
  if (is_on_cpu && reference.function == nullptr) throw Unsuited("its QFunction is Fortran's");

  // Real inputs cancel in their gradients, as random ones do not.
  Operator own(function.name(), function.source(op, context.size(), is_on_cpu),
               SEMTUNE_ILL_CONDITIONED);
  if (reference.function != nullptr) own.reference(evaluate_on_host, &reference);
  Options options = options_for(use, op, adapter.options());
  StorageChoice storage_of(op.lx, options);
  const adapter::ArrayAccess access(adapter.device(), precision, nullptr);
  for (std::size_t n = 0; n < op.outputs.operands.size(); ++n) {
    const Operand& output = op.outputs.operands[n];
    const std::string name = fmt::format("out{}", n);
    Storage storage = storage_of(output);
    if (use == Use::point_blocks && n == 0) storage.layout(Layout::interleaved);
    own.output(name, terms_of(output, use), storage);
    if (use != Use::overwrite) own.gathered_sample(name, start_of(output));
    // The blocks have no sample, and larger values would hide the digits of small entries.
    if (use == Use::point_blocks) own.range(name, 0, 0);
  }
  for (unsigned n = 0; n < op.inputs.operands.size(); ++n) {
    const Operand& input = op.inputs.operands[n];
    const std::string name = fmt::format("in{}", n);
    if (input.lx == 0) {
      own.per_point(name, storage_of(input));
    } else if (input.space->numbering) {
      own.per_node(name, storage_of(input));
    } else {
      own.field(name, storage_of(input));
    }
    own.gathered_sample(name, sample_of(input, inputs[n], access, n));
  }
  if (!context.empty()) {
    const semtune_status status = semtune_operator_add_constants(
        own.get(), "context", context.data(), std::span(context).size_bytes());
    if (status != SEMTUNE_SUCCESS) throw Error(status, semtune_last_error());
  }
  return tune_or_load(op.lx, options.op(own).include_path(function.include_path()));
}

}  // namespace semtune::ceed
