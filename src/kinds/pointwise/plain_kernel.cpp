#include "kinds/pointwise/plain_kernel.hpp"

#include <cmath>

#include "kinds/pointwise/expected.hpp"
#include "kinds/pointwise/findings.hpp"

namespace semtune::core {
namespace {

int plain_threads(const Target& target) { return target.is_gpu() ? 64 : 1; }

std::vector<double> reals_in(std::string_view bytes, Precision precision) {
  std::vector<double> values(bytes.size() / real_bytes(precision));
  for (std::size_t q = 0; q < values.size(); ++q) values[q] = real_at(bytes, q, precision);
  return values;
}

}  // namespace

Source plain_source(const PointwiseProblem& problem, const Target& target) {
  return problem.helper_source("plain.h", target, plain_threads(target));
}

PlainKernel::PlainKernel(const PointwiseProblem& problem, const BuildTools& tools)
    : op_(problem.op),
      device_(tools.device),
      signature_(problem.signature),
      module_(device_.load(tools.compile(plain_source(problem, device_.info().target)),
                           {.threads = plain_threads(device_.info().target)})),
      queue_(device_.make_queue()) {}

void PlainKernel::run(std::int64_t count, std::vector<std::string>& arrays) {
  Arrays results = results_of(count, arrays);
  if (!std::exchange(is_probed_, true)) {
    refuse_reads_past_tables(count, arrays, results);
    refuse_scaled_zeros(count, arrays, results);
  }
  std::ranges::move(results, arrays.begin());
}

// The check of the declaration finds only the indices that the compiler can work out.
void PlainKernel::refuse_reads_past_tables(std::int64_t count, const Arrays& arrays,
                                           const Arrays& results) {
  for (std::size_t n = 0; n < op_.inputs.size(); ++n) {
    if (op_.inputs[n].is_table() && results_of(count, arrays, n) != results)
      refuse_read_past_table(op_, n);
  }
}

// An output may be zero on the test data because no branch that sets it is taken. It then keeps any
// other start, and one that is scaled does not.
void PlainKernel::refuse_scaled_zeros(std::int64_t count, const Arrays& arrays,
                                      const Arrays& results) {
  constexpr double other_start = 1.5;
  for (std::size_t n = 0; n < op_.outputs.size(); ++n) {
    const Precision precision = precision_of(signature_.arrays[n]);
    const auto has_only = [&](const std::string& bytes, double one, double other) {
      return std::ranges::all_of(reals_in(bytes, precision),
                                 [&](double value) { return value == one || value == other; });
    };
    if (!has_only(arrays[n], 0, 0) || !has_only(results[n], 0, 0)) continue;
    Arrays started = arrays;
    started[n] =
        bytes_of(std::vector(arrays[n].size() / real_bytes(precision), other_start), precision);
    if (has_only(results_of(count, started)[n], 0, other_start)) continue;
    fail(SEMTUNE_VERIFY_FAILED,
         "{}: the output {} is zero for all the test data, since pointwise reads it, and it starts "
         "at 0 and not at the array's value: {}",
         op_.name, op_.outputs[n].name,
         op_.is_vector && !op_.outputs[n].is_reduced()
             ? "declare it with SEMTUNE_IN_PLACE, or set it with `=`"
             : "set it with `=`, from the inputs");
  }
}

PlainKernel::Arrays PlainKernel::results_of(std::int64_t count, Arrays arrays,
                                            std::optional<std::size_t> spoilt) {
  const std::size_t outputs = signature_.outputs().size();
  for (std::size_t n = 0; n < op_.inputs.size(); ++n) {
    if (!op_.inputs[n].is_table()) continue;
    // This is enough for a table that is taken to have a value for each point.
    const std::size_t more = op_.inputs[n].values + max_lx * max_lx * max_lx;
    arrays[outputs + n] += bytes_of(std::vector<double>(more, n == spoilt ? NAN : 1),
                                    precision_of(signature_.arrays[outputs + n]));
  }
  KernelArguments arguments{.count = count};
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    if (n == memory_.size()) memory_.push_back(allocate_on(device_, arrays[n].size() + 1));
    arguments.arrays[n] = memory_[n].get();
    if (signature_.arrays[n].on_host) {
      std::memcpy(static_cast<void*>(&arguments.arrays[n]), arrays[n].data(), sizeof(double));
    } else if (!arrays[n].empty()) {
      device_.copy(memory_[n].get(), arrays[n].data(), arrays[n].size(), Direction::to_device,
                   queue_->stream());
    }
  }
  module_->run(arguments, 1, queue_->stream());
  for (std::size_t n = 0; n < outputs; ++n) {
    if (arrays[n].empty()) continue;
    device_.copy(arrays[n].data(), memory_[n].get(), arrays[n].size(), Direction::to_host,
                 queue_->stream());
  }
  device_.synchronize(queue_->stream());
  arrays.resize(outputs);
  return arrays;
}

}  // namespace semtune::core
