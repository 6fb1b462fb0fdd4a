// Bad values that only a kernel can see. It reports them as in kernels/platform/fault.h.
#pragma once

#include <string>

#include "device/device.hpp"
#include "support/log.hpp"

namespace semtune::core {

enum class Fault : std::uint8_t {
  element_out_of_range = 1,
  element_repeated,
  element_inverted,
  vector_overlaps
};

// Says what is wrong. `value` is the element, or the place in a list of vectors.
std::string describe_fault(Fault fault, std::int32_t value);

// The same for a word that a kernel has written.
std::string describe_report(std::uint64_t word);

// Owns the word in which a GPU's kernel leaves its report for a later call. It must not outlive the
// device.
class FaultFlag {
 public:
  FaultFlag(const Device& device, std::string op, Log log);
  FaultFlag(const FaultFlag&) = delete;
  FaultFlag& operator=(const FaultFlag&) = delete;
  // Warns of a report that no call has taken.
  ~FaultFlag();

  [[nodiscard]] std::uint64_t* word() const { return static_cast<std::uint64_t*>(word_.get()); }

  // Clears the report as it throws it.
  void throw_if_raised() const;
  // The same for every flag of the process, since any plan may copy a result that another has made.
  static void throw_if_any_is_raised();

 private:
  // Gives an empty text if there is no report.
  [[nodiscard]] std::string take_report() const;

  std::shared_ptr<void> word_;
  std::string op_;
  Log log_;
};

}  // namespace semtune::core
