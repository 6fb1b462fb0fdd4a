#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/json.hpp"
#include "tuner/decision.hpp"
#include "tuner/job.hpp"

namespace semtune::core {

enum class Origin : std::uint8_t { tuned, cache, pinned, fallback, imported };
inline Words words(Origin /*type*/) { return {"tuned", "cache", "pinned", "default", "imported"}; }

// The names and the types of an operator's arrays. `real` is the word for the plan's own type.
Json describe_arrays(const Operator& op, const std::string& real);

// A decision, loaded on its device.
class Plan {
 public:
  Plan(const Job& job, Decision decision, Origin origin);

  // Checks its arguments, then launches.
  void apply(std::int64_t elements, void* const* outputs, int n_outputs, const void* const* inputs,
             int n_inputs, void* stream) const;

  [[nodiscard]] std::size_t workspace_bytes() const;
  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const Decision& decision() const { return decision_; }
  [[nodiscard]] const Entry& entry() const { return decision_.entry; }
  [[nodiscard]] const std::string& json() const { return json_; }

 private:
  void check_arrays(std::int64_t elements, std::span<void* const> arrays) const;

  std::shared_ptr<const Device> device_;
  Operator op_;
  std::vector<Array> arrays_;
  Decision decision_;
  Kernel kernel_;
  std::int64_t most_elements_;
  std::string json_;
};

}  // namespace semtune::core
