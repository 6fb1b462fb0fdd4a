#include "neko/adapter.hpp"

#include <bit>

namespace semtune::neko {

Adapter::Adapter(Backend backend, Precision precision)
    : options_(Options().precision(precision)),
      precision_(precision),
      device_(options_.backend(backend)),
      ledger_({.solver = "Neko", .check_variable = "SEMTUNE_NEKO_CHECK"}, device_, precision,
              options_),
      phases_(device_, options_) {
  log(options_, LogLevel::info, fmt::format("the Neko adapter ({}) is in use", name_of(precision)));
}

int Adapter::size_group(std::int64_t elements) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(elements)));
}

Request Adapter::request_for(const Kernel& kernel, std::int64_t elements) const {
  return neko::request_for(kernel, Options(options_).elements(elements));
}

bool Adapter::has_plan(const Kernel& kernel, std::int64_t elements) {
  return plan_if_stored(plans_, std::pair(kernel, size_group(elements)),
                        [&] { return request_for(kernel, elements); }) != nullptr;
}

const Plan& Adapter::plan_of(const Kernel& kernel, std::int64_t elements) {
  return plans_.at({kernel, size_group(elements)},
                   [&] { return plan_for(request_for(kernel, elements)); });
}

void Adapter::apply(const Kernel& kernel, std::int64_t elements, const Outputs& outputs,
                    const Inputs& inputs, void* stream) {
  adapter::apply(plan_of(kernel, elements), elements * count_per_element(kernel), outputs, inputs,
                 stream);
}

}  // namespace semtune::neko
