// Turns a row of the catalogue into the arguments of tune_or_load.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <ranges>

#include "neko/kernels/catalogue.hpp"
#include "neko/kernels/source_files.hpp"

namespace semtune::neko {
namespace {

// A larger count selects the same size class, and its values could overflow.
constexpr long long enough_elements = 1LL << 40U;

std::vector<std::string> parts_of(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::vector<std::string> names_in(std::string_view list) {
  std::string all;
  for (std::string name : parts_of(list, ' ')) {
    if (name == "G") name = "g11 g22 g33 g12 g13 g23";
    if (name == "M") name = "drdx dsdx dtdx drdy dsdy dtdy drdz dsdz dtdz";
    if (name.ends_with('#')) name = fmt::format("{0}1 {0}2 {0}3", name.substr(0, name.size() - 1));
    all += name + ' ';
  }
  return parts_of(all, ' ');
}

// A request file holds one source, so the files are put together here, and include nothing.
std::string source_of(const Kernel& kernel) {
  std::string source;
  for (const std::string& file : parts_of(kernel.op->own.files, ' ')) source += source_file(file);
  return source;
}

std::string name_of(const Kernel& kernel) {
  return std::string(kernel.op->name) + (kernel.is_affine ? "_affine" : "");
}

Operator declared(const Kernel& kernel) {
  const Declaration& own = kernel.op->own;
  Operator op(name_of(kernel), source_of(kernel), own.flags);
  for (const std::string& name : names_in(own.outputs)) op.output(name, own.terms);
  for (const std::string& name : names_in(own.sums)) op.output(name, Terms::sum);
  for (const std::string& name : names_in(own.maxima)) op.output(name, Terms::max);
  for (const std::string& name : names_in(own.fields)) op.field(name);
  for (const std::string& name : names_in(own.per_node)) op.per_node(name);
  for (const std::string& name : names_in(own.summed)) op.summed(name);
  Storage storage;
  if (kernel.op->takes_samples) storage.strides(points_in(1, kernel.lx), 1);
  for (const std::string& name : names_in(own.per_point)) op.per_point(name, storage);
  for (const std::string& name : names_in(own.per_layer)) op.uniform(name, kernel.lx);
  for (const std::string& name : names_in(own.results)) op.result(name);
  for (const std::string& name : names_in(own.host_scalars)) op.host_scalar(name);
  if (kernel.is_affine) op.per_element("constants", affine_constants);
  for (const std::string& name : names_in(kernel.is_affine ? "" : own.geometry)) op.per_point(name);
  for (const std::string& name : names_in(own.ranged)) op.range(name, own.least, own.most);
  return op;
}

std::string pins_that_name_an_operator(const std::string& pins) {
  std::string kept;
  for (const std::string& pin : parts_of(pins, ';')) {
    if (pin.find(':') != std::string::npos) kept += (kept.empty() ? "" : ";") + pin;
  }
  return kept.empty() ? "none" : kept;
}

}  // namespace

bool has_pin_for_any_operator(const std::string& pins) {
  return pins != "none" && std::ranges::any_of(parts_of(pins, ';'), [](const std::string& pin) {
           return pin.find(':') == std::string::npos &&
                  pin.find_first_not_of(" \t") != std::string::npos;
         });
}

int count_per_element(const Kernel& kernel) {
  return kernel.op->is_vector && !kernel.op->takes_samples
             ? static_cast<int>(points_in(1, kernel.lx))
             : 1;
}

Request request_for(const Kernel& kernel, Options options) {
  const Operation& op = *kernel.op;
  // A recorded request then has the option, and the job's environment does not bring a pin back.
  if (const std::string pins = options.value("strategy"); !op.is_element_entry && pins != "none")
    options.strategy(pins_that_name_an_operator(pins));
  if (op.own.files.empty()) {
    options.op(name_of(kernel));
  } else {
    options.op(declared(kernel));
  }
  options.basis(kernel.basis);
  if (kernel.lxd != 0) options.lxd(kernel.lxd).quadrature(kernel.quadrature);
  if (op.set_matrices != nullptr) op.set_matrices(kernel, options);
  if (const std::string elements = options.value("elements"); elements != "none")
    options.elements(std::min(std::stoll(elements), enough_elements) * count_per_element(kernel));
  return {op.is_vector ? 0 : kernel.lx, std::move(options)};
}

}  // namespace semtune::neko
