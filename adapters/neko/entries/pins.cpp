#include "neko/entries/pins.hpp"

#include <map>

#include "common/failure.hpp"
#include "common/variables.hpp"

namespace semtune::neko {
namespace {

using namespace adapter;

std::optional<int> index_in(const char* name, int most) {
  const std::string text = variable(name);
  if (text.empty()) return std::nullopt;
  const int index = count_in(text).value_or(-1);
  if (index < 0 || index > most)
    fail(SEMTUNE_BAD_ARGUMENT, "{} is '{}', but must be from 0 to {}", name, text, most);
  return index;
}

std::string family_in_variable() {
  const std::map<std::string, std::string> families{
      {"", "any"},        {"1d", "1d"},           {"kstep", "kstep"},          {"mfma", "matrix"},
      {"dmma", "matrix"}, {"dmma_tma", "matrix"}, {"dmma_tma_batch", "matrix"}};
  const std::string text = variable("NEKO_AUTOTUNE");
  const auto found = families.find(lower_case(text));
  if (found == families.end())
    fail(SEMTUNE_BAD_ARGUMENT, "NEKO_AUTOTUNE is '{}', but must be 1D, KSTEP, MFMA or DMMA", text);
  return found->second;
}

int elements_per_block(const Device& device, int lx, int index) {
  if (index == 0 || device.backend() == Backend::cuda) return 1 << index;
  return std::max(1, (2 << index) * device.wave_size() / (lx * lx));
}

}  // namespace

std::string pin_from_variables(const Device& device, int lx) {
  const std::string family = family_in_variable();
  const auto chunks = index_in("NEKO_CHUNKS", 3);
  auto eb = index_in("NEKO_EB", 2);
  if (index_in("NEKO_EB_TUNE", 1) == 0 && !eb) eb = 0;

  std::string pin = family;
  if (eb && (family == "any" || family == "kstep"))
    pin += fmt::format(",eb={}", elements_per_block(device, lx, *eb));
  if (chunks && (family == "any" || family == "1d"))
    pin += fmt::format(",chunk={}", 1024 >> *chunks);
  return pin == "any" ? "" : pin;
}

}  // namespace semtune::neko
