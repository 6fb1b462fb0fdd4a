#include "device/fault_flag.hpp"

#include <atomic>
#include <set>

#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// The caller holds the process's lock.
std::set<const FaultFlag*>& live_flags() {
  static auto& flags = *never_destroyed<std::set<const FaultFlag*>>();
  return flags;
}

}  // namespace

std::string describe_fault(Fault fault, std::int32_t value) {
  switch (fault) {
    case Fault::element_out_of_range:
      return fmt::format(
          "the list of elements has {}, which lies outside the arrays; elements count from 0",
          value);
    case Fault::element_repeated:
      return fmt::format("the list of elements has {} more than once", value);
    case Fault::element_inverted:
      return fmt::format(
          "element {} is inverted: its Jacobian is negative at a point. Its r, s and t must be "
          "right-handed, so reverse one of them if the mesh is mirrored, and check that its points "
          "or corners run with r fastest, then s, then t",
          value);
    case Fault::vector_overlaps:
      return fmt::format("vector {} of the list overlaps a part of the output", value);
  }
  return "the kernel has reported a fault of an unknown kind";
}

std::string describe_report(std::uint64_t word) {
  return describe_fault(static_cast<Fault>(word >> 32U), static_cast<std::int32_t>(word));
}

FaultFlag::FaultFlag(const Device& device, std::string op, Log log)
    : word_(device.allocate_on_host(sizeof(std::uint64_t))),
      op_(std::move(op)),
      log_(std::move(log)) {
  *word() = 0;
  const ProcessLock lock;
  live_flags().insert(this);
}

FaultFlag::~FaultFlag() {
  try {
    {
      const ProcessLock lock;
      live_flags().erase(this);
    }
    if (const std::string report = take_report(); !report.empty()) log_.warn(report);
  } catch (const std::exception&) {
    return;  // There is no memory for the message, and a destructor cannot fail.
  }
}

std::string FaultFlag::take_report() const {
  const std::atomic_ref flag(*word());
  const std::uint64_t report = flag.load() == 0 ? 0 : flag.exchange(0);
  if (report == 0) return {};
  return fmt::format("in an earlier apply of {}, whose outputs are not to be used, {}", op_,
                     describe_report(report));
}

void FaultFlag::throw_if_raised() const {
  if (const std::string report = take_report(); !report.empty())
    throw Error(SEMTUNE_BAD_ARGUMENT, report);
}

void FaultFlag::throw_if_any_is_raised() {
  const ProcessLock lock;
  for (const FaultFlag* flag : live_flags()) flag->throw_if_raised();
}

}  // namespace semtune::core
