#include "space/source.hpp"

#include <algorithm>
#include <locale>
#include <ranges>
#include <set>

namespace semtune::core {
namespace {

template <class Value>
std::string define(std::string_view name, const Value& value) {
  return fmt::format("#define SEMTUNE_{} {}\n", name, value);
}

// In hexadecimal, which is exact.
std::string literals(const std::vector<double>& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const double value : values) texts.push_back(fmt::format("real({:a})", value));
  return join(texts);
}

template <class Test>
std::string mask_of(const std::vector<Array>& arrays, const Test& test) {
  unsigned mask = 0;
  for (unsigned n = 0; n < arrays.size(); ++n) {
    if (std::invoke(test, arrays[n])) mask |= 1U << n;
  }
  return fmt::format("{}U", mask);
}

std::string operator_defines(const Operator& op) {
  const auto inputs_of = [&](Extent extent) {
    return mask_of(op.inputs, [&](const Array& input) { return input.extent == extent; });
  };
  std::vector<std::string> values;
  values.reserve(op.inputs.size());
  for (const Array& input : op.inputs) values.push_back(std::to_string(input.values));
  return define("OUTPUTS", op.outputs.size()) + define("INPUTS", op.inputs.size()) +
         define("FIELDS", op.fields) + define("INDEPENDENT", op.independent ? 1 : 0) +
         define("FLUX_OUTPUTS", mask_of(op.outputs, &Array::flux)) +
         define("DIRECT_OUTPUTS", mask_of(op.outputs, &Array::direct)) +
         define("POINT_INPUTS", inputs_of(Extent::point)) +
         define("ELEMENT_INPUTS", inputs_of(Extent::element)) +
         define("INPUT_VALUES", join(values)) +
         define("POINT_OUTPUTS", op.outputs.front().extent == Extent::point ? 1 : 0) +
         define("IN_PLACE", op.outputs.front().in_place ? 1 : 0) +
         define("BYTEWISE", op.outputs.front().content == Content::bytes ? 1 : 0);
}

std::string basis_defines(const Basis& basis) {
  if (basis.lx() == 0) return {};
  return define("LX", basis.lx()) + define("DERIVATIVE", literals(basis.derivative)) +
         define("WEIGHTS", literals(basis.weights)) +
         (basis.nodes.empty() ? "" : define("NODES", literals(basis.nodes)));
}

std::string common_defines(const Problem& problem, const Target& target, const Strategy& strategy,
                           const LaunchShape& shape) {
  const char* gpu = target.backend == Backend::hip ? "AMD" : "NVIDIA";
  std::string text = define(target.is_gpu() ? gpu : "CPU", 1) +
                     define("WAVE_SIZE", target.wave_size) +
                     define("REAL", problem.precision == Precision::f64 ? "double" : "float") +
                     define("REAL_BYTES", problem.real_bytes()) + define("THREADS", shape.threads) +
                     define("SHARED_BYTES", shape.shared_bytes) +
                     define("CLUSTER", problem.cluster) + operator_defines(problem.op);
  for (const auto& [knob, value] : strategy.knobs) {
    std::string name = "KNOB_" + knob;
    for (char& c : name) c = std::toupper(c, std::locale::classic());
    text += define(name, value);
  }
  return text;
}

// Resolves the kernels' own includes, each once, so that what is hashed is all that is compiled.
// It does not follow #if, so a file must first be included outside any.
// The #line marks keep the compiler's messages pointing at the real files.
class Expansion {
 public:
  explicit Expansion(const Operator& op, const KernelFiles& files = kernel_files())
      : op_(op), files_(files) {}

  std::string of_file(std::string_view path) {
    if (!seen_.insert(path).second) return {};
    if (path == "operator.h") {
      // In a namespace of its own, so that no name of a user's can clash with one of ours.
      return "namespace kernel::op {\nSEMTUNE_BEGIN_DEVICE_CODE\n" + of_operator() +
             "\nSEMTUNE_END_DEVICE_CODE\n}\n";
    }
    return of_text(path, files_.at(path));
  }

  std::string of_operator() { return of_text(op_.name, op_.source); }

 private:
  std::string of_text(std::string_view name, std::string_view text) {
    constexpr std::string_view directive = "#include \"";
    std::string result = fmt::format("#line 1 \"{}\"\n", name);
    int number = 0;
    for (const auto range : std::views::split(text, '\n')) {
      const std::string_view line(range.begin(), range.end());
      const std::string_view path =
          line.starts_with(directive)
              ? line.substr(directive.size(), line.rfind('"') - directive.size())
              : "";
      ++number;
      if (path == "operator.h" || files_.contains(path)) {
        result += of_file(path) + fmt::format("#line {} \"{}\"\n", number + 1, name);
      } else {
        result.append(line == "#pragma once" ? "" : line).push_back('\n');
      }
    }
    return result;
  }

  const Operator& op_;
  const KernelFiles& files_;
  std::set<std::string_view> seen_;
};

}  // namespace

Source assemble_source(const Problem& problem, const Target& target, const Strategy& strategy,
                       const LaunchShape& shape) {
  const std::string file = fmt::format("families/{}.h", strategy.family);
  return common_defines(problem, target, strategy, shape) + basis_defines(problem.basis) +
         Expansion(problem.op).of_file(file);
}

Source assemble_ceiling_source(const Problem& problem, const Target& target,
                               const Strategy& strategy, const LaunchShape& shape) {
  return common_defines(problem, target, strategy, shape) +
         Expansion(problem.op).of_file("families/ceiling.h");
}

Source assemble_declaration_check(const Problem& problem, const Target& target) {
  std::string calls;
  for (std::size_t n = 0; n < problem.op.outputs.size(); ++n) calls += fmt::format(" check({})", n);
  return common_defines(problem, target, {}, {.threads = target.wave_size}) +
         basis_defines(problem.basis) + define("EACH_OUTPUT(check)", calls) +
         Expansion(problem.op).of_file("checks/declaration.h");
}

std::string kernels_hash(const Operator& op, const KernelFiles& files) {
  std::string text = operator_defines(op) + Expansion(op, files).of_operator();
  for (const auto& [path, contents] : files) {
    if (path.starts_with("families/") || path.starts_with("platform/")) text += hash_of(contents);
  }
  // A kernel that has passed on other data, or within another tolerance, has not passed on these.
  if (op.tolerance) text += fmt::format("tolerance {}\n", *op.tolerance);
  for (const Array& input : op.inputs) {
    if (input.range)
      text += fmt::format("{} {} {}\n", input.name, input.range->least, input.range->most);
  }
  return hash_of(text);
}

}  // namespace semtune::core
