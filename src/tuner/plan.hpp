#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "device/fault_flag.hpp"
#include "device/workspaces.hpp"
#include "support/json.hpp"
#include "tuner/call.hpp"
#include "tuner/context.hpp"
#include "tuner/decision.hpp"

namespace semtune::core {

class RawKernel;

enum class Origin : std::uint8_t { tuned, cache, pinned, default_strategy, imported };
inline Words words(Origin /*type*/) { return {"tuned", "cache", "pinned", "default", "imported"}; }

// A workspace is aligned for doubles, but what it holds is the kernel's own affair.
inline ValueType type_for_caller(const ArraySpec& array) {
  return array.role == Role::workspace ? ValueType::byte : array.type;
}

// The names and the types of the arrays that a caller passes.
Json describe_arrays(const Signature& signature);

// Notes where a call began, so that its plan can say what the call has cost.
struct CallStart {
  explicit CallStart(const Context& context) : compilations(context.builder.compiled()) {}
  Deadline clock;
  int compilations;
};

// Keeps a decision loaded on its device, and applies it.
class Plan {
 public:
  Plan(const Request& request, Context& context, Decision decision, Origin origin,
       const CallStart& start);

  // Checks its arguments, then launches.
  void apply(std::int64_t elements, const GivenArrays& outputs, const GivenArrays& inputs,
             void* stream) const;

  [[nodiscard]] std::size_t workspace_bytes() const;
  [[nodiscard]] const Device& device() const { return *device_; }
  // These two throw if the plan is, or is not, that of a user's kernel.
  [[nodiscard]] const Kernel& kernel() const;
  [[nodiscard]] const RawKernel& raw_kernel() const;
  [[nodiscard]] bool is_raw() const { return kernel_ == nullptr; }
  [[nodiscard]] const std::vector<std::int64_t>& raw_sizes() const { return raw_sizes_; }
  [[nodiscard]] const LoadedKernel& loaded() const { return *loaded_; }
  [[nodiscard]] const Decision& decision() const { return decision_; }
  [[nodiscard]] const Entry& entry() const { return decision_.entry; }
  [[nodiscard]] const std::string& json() const { return json_; }

 private:
  void prepare_for_calls(const Log& log);
  void launch(Call& call, std::int64_t count, void* stream, const DeviceChecks& checks) const;

  std::shared_ptr<const Device> device_;
  Decision decision_;
  // These come before the kernel so that they outlast it, and any of its launches.
  std::unique_ptr<FaultFlag> fault_flag_;  // only on a GPU, and if the kernel reports faults
  std::unique_ptr<Workspaces> workspaces_;
  std::unique_ptr<Workspaces> unsummed_;  // for the outputs that are summed to the nodes
  Allocation list_places_{nullptr, {nullptr}};
  DeviceChecks checks_;
  std::shared_ptr<LoadedKernel> loaded_;
  Kernel* kernel_;                       // the same, unless that is a user's
  std::vector<std::int64_t> raw_sizes_;  // those that it was asked for
  std::int64_t most_elements_ = 0;
  // A plan with a numbering takes only its element count, and then launches on a count of its own.
  std::optional<std::int64_t> mesh_elements_;
  std::int64_t mesh_count_ = 0;
  std::string json_;
};

}  // namespace semtune::core
