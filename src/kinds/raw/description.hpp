// What a user says about a kernel of their own. request_schema/ describes its file.
#pragma once

#include <array>
#include <filesystem>
#include <functional>

#include "kinds/family.hpp"
#include "kinds/raw/expression.hpp"
#include "kinds/raw/numbers.hpp"
#include "support/json_field.hpp"

namespace semtune::core {

constexpr std::size_t max_knobs = 32;
constexpr std::size_t max_knob_values = 1024;
constexpr double max_space_points = 1e9;
constexpr std::size_t max_sizes = 8;
constexpr std::size_t max_launches = 16;
constexpr std::size_t max_kernel_arguments = 64;
constexpr std::size_t max_sample_bytes = std::size_t{1} << 32U;

// Holds what expressions may use: the knobs, the sizes, wave_size and compute_units, in that order.
using KernelVariables = std::array<std::int64_t, max_knobs + max_sizes + 2>;
constexpr std::size_t first_size = max_knobs;
constexpr std::size_t wave_size_variable = max_knobs + max_sizes;
constexpr std::size_t compute_units_variable = wave_size_variable + 1;

enum class Access : std::uint8_t { read, write, in_place, scratch, constant };
inline Words words(Access /*type*/) { return {"read", "write", "in_place", "scratch", "constant"}; }

// Holds a number, or an expression that gives a whole one.
struct Quantity {
  double number = 0;
  std::optional<Expression> expression;

  [[nodiscard]] long double with(const KernelVariables& variables) const {
    return expression ? static_cast<long double>(expression->with(variables)) : number;
  }
};

// Describes an array, a scalar or a struct.
struct KernelArgument {
  std::string name;
  ArgumentType type = ArgumentType::f32;
  int value_bytes = 4;
  std::optional<Expression> count;  // only an array has one
  Access access = Access::read;
  std::optional<Quantity> value;  // of a scalar that the library works out, and no caller passes
  std::array<Quantity, 2> range;  // of its random test data
  double tolerance = 0;
  std::shared_ptr<const std::string> sample;  // it takes the place of random test data

  [[nodiscard]] bool is_compared() const {
    return access == Access::write || access == Access::in_place;
  }
  // Throws if the count is negative or too large.
  [[nodiscard]] std::size_t bytes_with(const KernelVariables& variables) const;
};

// Describes one launch. Its grid has enough blocks for `cover`, if each takes `per_block` of it.
struct KernelLaunch {
  std::string kernel;  // its name in C++
  std::vector<Expression> block;
  std::vector<Expression> cover;
  std::vector<Expression> per_block;
  Expression shared_bytes;
  std::vector<std::size_t> arguments;
};

// Gets the sizes, and on the host each argument that a launch takes, with its length. Returns
// whether it worked.
using HostReference = std::function<bool(const std::int64_t* sizes, void* const* arguments,
                                         const std::size_t* bytes)>;

// Describes a kernel with its knobs, its launches and its arguments.
struct KernelDescription {
  std::string name;
  std::string source;  // with its includes
  Words sizes;
  std::vector<Knob> knobs;
  std::vector<Expression> require;
  std::vector<KernelLaunch> launches;
  std::vector<KernelArgument> arguments;
  std::vector<KernelLaunch> reference;
  HostReference host_reference;
  // It has the source as `code`, and neither a path nor a sample. Its hash is in the cache's key.
  Json json;
  std::string samples_hash;

  // Gives the places of the arguments that a launch takes from its caller.
  [[nodiscard]] std::vector<std::size_t> callers_arguments() const;
  // Lists those for a caller, with their types.
  [[nodiscard]] Json callers_arguments_json() const;
  // Throws, with the names, if it has no such argument.
  void set_sample(std::string_view argument, std::string bytes);
  [[nodiscard]] std::string kind_of_reference() const {
    if (host_reference) return "host";
    return reference.empty() ? "default" : "kernel";
  }
};

// Its files count from the folder. Throws, naming the field, if anything is wrong.
KernelDescription read_kernel(const JsonField& field, const std::filesystem::path& folder);
// Takes a description's path, or its text if that starts with a brace or has several lines. An
// error also names the file.
KernelDescription read_kernel(std::string_view file_or_text);

}  // namespace semtune::core
