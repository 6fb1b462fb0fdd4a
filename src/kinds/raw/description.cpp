#include "kinds/raw/description.hpp"

namespace semtune::core {

std::size_t KernelArgument::bytes_with(const KernelVariables& variables) const {
  constexpr std::int64_t most_bytes = std::int64_t{1} << 48U;
  const std::int64_t values = count ? count->with(variables) : 1;
  if (values < 0 || values > most_bytes / value_bytes)
    fail(SEMTUNE_BAD_ARGUMENT, "the array {} would have {} values", name, values);
  return values * value_bytes;
}

std::vector<std::size_t> KernelDescription::callers_arguments() const {
  std::vector<std::size_t> places;
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    if (!arguments[n].value) places.push_back(n);
  }
  return places;
}

Json KernelDescription::callers_arguments_json() const {
  Json list = Json::array();
  for (const std::size_t n : callers_arguments()) {
    const KernelArgument& argument = arguments[n];
    list.push_back({{"name", argument.name},
                    {"type", name_of(argument.type)},
                    {"access", argument.count ? name_of(argument.access) : "value"}});
  }
  return list;
}

void KernelDescription::set_sample(std::string_view argument, std::string bytes) {
  const auto found = std::ranges::find(arguments, argument, &KernelArgument::name);
  if (found == arguments.end()) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} has no argument '{}': it has {}", name, argument,
         join(names_of(arguments)));
  }
  if (found->value || found->access == Access::write || found->access == Access::scratch) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "{} takes no sample, since the kernel reads nothing of the caller's there", argument);
  }
  if (found->count ? bytes.size() % found->value_bytes != 0
                   : std::ssize(bytes) != found->value_bytes) {
    fail(SEMTUNE_BAD_ARGUMENT, "the sample of {} has {} bytes, but one value has {}", argument,
         bytes.size(), found->value_bytes);
  }
  found->sample = std::make_shared<const std::string>(std::move(bytes));
  samples_hash.clear();
  for (const KernelArgument& one : arguments)
    samples_hash += one.sample ? one.name + hash_of(*one.sample) : "";
}

}  // namespace semtune::core
