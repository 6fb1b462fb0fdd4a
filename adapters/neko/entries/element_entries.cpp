#include "neko/entries/element_entries.hpp"

#include <cmath>
#include <set>
#include <tuple>

#include "neko/entries/pins.hpp"

namespace semtune::neko {
namespace {

// The pin is tried with nothing recorded or tuned, so that one which cannot run leaves no trace.
Request with_nekos_pin(const Adapter& adapter, const Request& request) {
  const std::string pin = pin_from_variables(adapter.device(), request.lx);
  // A pin of the user's that names this operator is narrower, and so counts first.
  const std::string users = request.options.value("strategy");
  if (pin.empty() || has_pin_for_any_operator(users)) return request;
  Request pinned = request;
  try {
    pinned.options.strategy(users == "none" ? pin : users + ";" + pin);
    tune_or_load(request.lx,
                 Options(pinned.options).mode(Mode::load_only).record("none").log(LogLevel::off));
  } catch (const Error& error) {
    // One variable covers every lx of a run, and `matrix` does not.
    if (error.status() != SEMTUNE_BAD_PIN) return pinned;
    adapter.warn(fmt::format("leaving Neko's variables aside: {}", error.what()));
    return request;
  }
  return pinned;
}

// Finds the plan for each call, by the matrices that come with it.
class ElementPlans {
 public:
  const Plan& plan_for(const Adapter& adapter, const Call& call, const Operation& op,
                       const ElementArguments& arguments) {
    const int lx = call.work.lx;
    const FoundBasis& basis = basis_for(adapter, call, arguments.matrices);
    return plans_.at({&op, &basis, lx, Adapter::size_group(arguments.elements)}, [&] {
      Request request =
          adapter.request_for({&op, lx, basis.known.value_or(Basis::gll)}, arguments.elements);
      if (!basis.known) request.options.basis(BasisData{basis.derivative, basis.weights});
      return Adapter::plan_for(with_nekos_pin(adapter, request));
    });
  }

 private:
  const FoundBasis& basis_for(const Adapter& adapter, const Call& call, const Matrices& given) {
    const int lx = call.work.lx;
    const std::scoped_lock lock(mutex_);
    if (const auto known = recognised_.find({given, lx}); known != recognised_.end()) {
      const MatrixCopies::State state = known->second.copies.look(adapter, *call.main_stream);
      if (state == MatrixCopies::State::same) return *known->second.basis;
      refuse_if_unnoticed(state);
      if (state == MatrixCopies::State::overwritten)
        adapter.warn(fmt::format("a matrix of lx {} was overwritten, and is read anew", lx));
    }
    MatrixCopies copies = copies_of(adapter, given, lx, *call.main_stream);
    const FoundBasis& basis = *bases_.insert(basis_of(copies, lx, call.precision)).first;
    recognised_.insert_or_assign({given, lx}, Recognised{std::move(copies), &basis});
    return basis;
  }

  // Remembers which basis the matrices at some addresses are.
  struct Recognised {
    MatrixCopies copies;
    const FoundBasis* basis;
  };

  std::mutex mutex_;
  std::set<FoundBasis> bases_;
  std::map<std::pair<Matrices, int>, Recognised> recognised_;
  PlanTable<std::tuple<const Operation*, const FoundBasis*, int, int>> plans_;
};

}  // namespace

void take_element_operator(Adapter& adapter, const Call& call, const Operation& op,
                           const ElementArguments& arguments) {
  const int lx = call.work.lx;
  if (lx < min_lx || lx > max_lx)
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but must be from {} to {}", lx, min_lx, max_lx);
  const bool neko_can_run = lx <= op.nekos_most_points;
  if (neko_can_run && neko_runs_alone()) return call.nekos_own();

  static auto& plans = never_destroyed<ElementPlans>();
  const Plan& plan = plans.plan_for(adapter, call, op, arguments);
  void* stream = *call.main_stream;
  const auto touched = [&] {
    const std::int64_t points =
        points_in(adapter.ledger().elements_to_compare(arguments.elements), lx);
    // Each of the two results may be out by the square root of epsilon.
    return Touched{
        .outputs = regions(arguments.outputs, points),
        .fields = regions(arguments.fields, points),
        .accuracy = op.keeps_half_its_digits ? 2 * std::sqrt(epsilon(call.precision)) : 0};
  };
  const auto launch = [&] {
    apply(plan, arguments.elements, arguments.outputs,
          inputs_from(arguments.fields, arguments.coefficients), stream);
  };
  serve(adapter, call, {call.work, stream, touched, launch, neko_can_run});
}

}  // namespace semtune::neko
