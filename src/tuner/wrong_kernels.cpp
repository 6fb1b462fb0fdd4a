#include "tuner/wrong_kernels.hpp"

#include "cache/entry.hpp"
#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"
#include "tuner/shortlist.hpp"

namespace semtune::core {
namespace {

// ProcessLock guards the result.
std::map<std::string, std::string>& faults_in_process(const Context& context) {
  using Faults = std::map<std::string, std::string>;
  static auto& by_caches = *never_destroyed<std::map<std::vector<std::filesystem::path>, Faults>>();
  return by_caches[context.store.roots()];
}

// The name has all that says what is right, since the same code may be right by other rules.
std::string name_of_fault(const Request& request, const Context& context, const Binary& binary,
                          const Schedule& schedule) {
  const Problem& problem = request.problem;
  const std::string scope =
      !problem.scope_of_faults.empty()
          ? problem.scope_of_faults
          : key_hash({.parameters = problem.parameters}) + " " + problem.title();
  // A fault of a user's kernel counts whatever the reference, since the offline job may have
  // another.
  const ReferenceSource reference =
      problem.is_raw ? ReferenceSource::compiled : problem.reference_source;
  return hash_of(fmt::format("{} {} {} {}\n{}", scope, context.target().arch,
                             static_cast<int>(reference), identity_of(binary, schedule),
                             problem.verification_rules));
}

std::optional<std::string> fault_named(const Context& context, const std::string& name) {
  if (context.unconfirmed_faults.contains(name)) return context.unconfirmed_faults.at(name);
  if (const ProcessLock lock; faults_in_process(context).contains(name))
    return faults_in_process(context).at(name);
  return context.store.find_fault(context.target(), name);
}

}  // namespace

void note_fault(const Request& request, Context& context, const Binary& binary,
                const Schedule& schedule, const std::string& fault) {
  context.unconfirmed_faults.emplace(name_of_fault(request, context, binary, schedule), fault);
  if (request.problem.reference_source != ReferenceSource::caller) confirm_faults(context);
}

void confirm_faults(Context& context) {
  for (const auto& [name, fault] : std::exchange(context.unconfirmed_faults, {})) {
    context.store.save_fault(context.target(), name, fault);
    const ProcessLock lock;
    faults_in_process(context).emplace(name, fault);
  }
}

std::optional<std::string> earlier_fault(const Request& request, const Context& context,
                                         const Binary& binary, const Schedule& schedule) {
  const std::string name = name_of_fault(request, context, binary, schedule);
  const std::optional<std::string> fault = fault_named(context, name);
  if (!fault) return std::nullopt;
  return fmt::format("{} (in an earlier check: {}.wrong)", *fault, name);
}

}  // namespace semtune::core
