#include <climits>
#include <cmath>
#include <sstream>

#include "kinds/includes.hpp"
#include "kinds/raw/description.hpp"
#include "kinds/registry.hpp"
#include "support/file.hpp"
#include "support/quantities.hpp"

namespace semtune::core {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_description_bytes = std::size_t{8} << 20U;

std::vector<JsonField> items_up_to(const std::optional<JsonField>& field, std::size_t most) {
  std::vector<JsonField> items = field ? field->items() : std::vector<JsonField>();
  if (field && items.size() > most)
    field->refuse(fmt::format("it has {} items, and the limit is {}", items.size(), most));
  return items;
}

std::string checked_name(const JsonField& field, const std::string& name) {
  if (!is_identifier(name))
    field.refuse(fmt::format("'{:.80}' is not a name of letters, digits and underscores", name));
  return name;
}

Expression expression_in(const JsonField& field, const Words& names) {
  const std::string text = field.option_value();
  return field.blamed_for([&] { return Expression(text, names); });
}

Quantity quantity_in(const JsonField& field, const Words& names) {
  if (field.json().is_number_float()) return {.number = field.number()};
  return {.expression = expression_in(field, names)};
}

// A word stands for its place in the list.
Knob read_knob(const std::string& name, const JsonField& field) {
  Knob knob{.name = checked_name(field, name)};
  if (std::ranges::count(Words{"x", "y", "z", "shared", "global", "device", "host", "constant"},
                         name) > 0)
    field.refuse("a macro of that name would break threadIdx, __shared__ or their like");
  for (const JsonField& item : items_up_to(field, max_knob_values)) {
    const std::string text = item.json().is_boolean()
                                 ? std::to_string(static_cast<int>(item.json().get<bool>()))
                                 : item.option_value();
    const bool is_word = is_identifier(text);
    const std::int64_t value =
        is_word ? std::ssize(knob.keywords) : parse_whole_number(text).value_or(INT64_MAX);
    if (value < INT_MIN || value > INT_MAX)
      item.refuse("it must be an integer of 32 bits, or a word");
    const auto is_same = [&](const std::string& word) {
      return keyword_of(word) == keyword_of(text);
    };
    if (std::ranges::any_of(knob.keywords, is_same) ||
        (!is_word && knob.keywords.empty() && std::ranges::count(knob.choices, value) > 0))
      item.refuse(fmt::format("{} is listed twice", text));
    if (is_word) knob.keywords.push_back(text);
    knob.choices.push_back(static_cast<int>(value));
    if (!knob.keywords.empty() && knob.keywords.size() != knob.choices.size())
      item.refuse("a knob has either numbers or words");
  }
  if (knob.choices.empty()) field.refuse("it lists no value");
  knob.default_value = knob.choices.front();
  knob.least = std::ranges::min(knob.choices);
  knob.most = std::ranges::max(knob.choices);
  return knob;
}

// A source's own #define of a knob would override it, with only a warning. One that follows an
// #undef is meant to.
std::string without_own_definitions(std::string_view source, Words knobs) {
  std::string text;
  while (!source.empty()) {
    const std::string_view line = next_line(source);
    std::istringstream words(std::string(trim(line).starts_with('#') ? trim(line).substr(1) : ""));
    std::string directive;
    std::string name;
    words >> directive >> name;
    if (directive == "undef") std::erase(knobs, name);
    // A comment that goes on in the next line has to keep its start.
    const bool gives_way =
        directive == "define" && std::ranges::count(knobs, name) > 0 && !line.ends_with('\\');
    text.append(gives_way ? line.substr(std::min({line.find("/*"), line.find("//"), line.size()}))
                          : line)
        .push_back('\n');
  }
  return text;
}

ArgumentType read_type(const JsonField& field) {
  const std::map<std::string, ArgumentType> other_names{
      {"float", ArgumentType::f32},   {"float32", ArgumentType::f32}, {"double", ArgumentType::f64},
      {"float64", ArgumentType::f64}, {"int", ArgumentType::int32},   {"i32", ArgumentType::int32},
      {"i64", ArgumentType::int64}};
  const auto found = other_names.find(keyword_of(field.text()));
  return found != other_names.end()
             ? found->second
             : static_cast<ArgumentType>(field.one_of(words(ArgumentType{})));
}

// Reads a description's fields, each after those whose names it may use.
class DescriptionReader {
 public:
  DescriptionReader(const JsonField& top, fs::path folder)
      : top_(top), folder_(std::move(folder)) {}

  KernelDescription read() {
    top_.allow_only({"$schema", "name", "source", "code", "include_path", "sizes", "knobs",
                     "require", "launches", "arguments", "reference"});
    kernel_.name = checked_name(top_.at("name"), top_.at("name").text());
    read_sizes();
    if (const auto knobs = top_.find("knobs")) read_knobs(*knobs);
    all_names_[wave_size_variable] = "wave_size";
    for (const JsonField& rule : items_up_to(top_.find("require"), 256))
      kernel_.require.push_back(expression_in(rule, all_names_));
    all_names_[compute_units_variable] = "compute_units";
    for (const JsonField& argument : items_up_to(top_.at("arguments"), max_kernel_arguments))
      read_argument(argument);
    if (std::ranges::none_of(kernel_.arguments, &KernelArgument::is_compared))
      top_.at("arguments")
          .refuse("no array has the access write or in_place, so nothing could be checked");
    kernel_.launches = read_launches(top_.at("launches"));
    if (const auto reference = top_.find("reference"))
      kernel_.reference = read_launches(*reference);
    read_source();
    kernel_.json = self_contained_json();
    return std::move(kernel_);
  }

 private:
  // Windows' separator serves too.
  [[nodiscard]] fs::path path_in(const JsonField& field) const {
    std::string name = field.text();
    std::ranges::replace(name, '\\', '/');
    return folder_ / name;
  }

  // A pin ignores the case of a name.
  void claim_name(const JsonField& field, const std::string& name) {
    if (!taken_names_.insert(keyword_of(name)).second)
      field.refuse(fmt::format("the name '{}' is taken", name));
  }

  void read_sizes() {
    for (const JsonField& size : items_up_to(top_.find("sizes"), max_sizes)) {
      const std::string name = checked_name(size, size.text());
      claim_name(size, name);
      size_names_[first_size + kernel_.sizes.size()] = name;
      kernel_.sizes.push_back(name);
    }
    all_names_ = size_names_;
  }

  void read_knobs(const JsonField& field) {
    if (!field.is_object() || field.json().size() > max_knobs)
      field.refuse(fmt::format("it must be an object with at most {} knobs", max_knobs));
    double points = 1;
    for (const auto& [name, values] : field.json().items()) {
      claim_name(field.at(name), name);
      const Knob& knob = kernel_.knobs.emplace_back(read_knob(name, field.at(name)));
      if (knob.keywords.empty()) all_names_[kernel_.knobs.size() - 1] = name;
      points *= static_cast<double>(knob.choices.size());
    }
    if (points > max_space_points) {
      field.refuse(fmt::format("their values have {:.3g} combinations, and the limit is {:.0f}",
                               points, max_space_points));
    }
  }

  void read_range(const JsonField& field, KernelArgument& argument) const {
    argument.range = {Quantity{is_real(argument.type) ? -1.0 : 0.0},
                      Quantity{is_real(argument.type) ? 1.0 : 100.0}};
    if (const auto example = field.find("example"))
      argument.range.fill(quantity_in(*example, size_names_));
    if (const auto range = field.find("range")) {
      const std::vector<JsonField> ends = range->items();
      if (ends.size() != 2) range->refuse("it must list the least and the greatest value");
      argument.range = {quantity_in(ends[0], size_names_), quantity_in(ends[1], size_names_)};
    }
  }

  void read_sample(const JsonField& field, const KernelArgument& argument) {
    std::string bytes;
    if (field.json().is_string()) {
      bytes = field.blamed_for([&] { return open_to_read(path_in(field)).read(max_sample_bytes); });
    } else {
      for (const JsonField& item : field.items()) {
        const std::size_t end = bytes.size();
        bytes.resize(end + bytes_per_value(argument.type));
        if (!store_number(argument.type, item.number(), &bytes[end]))
          item.refuse(fmt::format("the type {} cannot hold it", name_of(argument.type)));
      }
    }
    field.blamed_for([&] { kernel_.set_sample(argument.name, std::move(bytes)); });
  }

  void read_array(const JsonField& field, KernelArgument& argument) const {
    argument.count = expression_in(field.at("count"), size_names_);
    argument.access = static_cast<Access>(field.at("access").one_of(words(Access{})));
    if (is_real(argument.type))
      argument.tolerance = argument.type == ArgumentType::f32 ? 1e-4 : 1e-12;
    const auto tolerance = field.find("tolerance");
    if (!tolerance) return;
    argument.tolerance = tolerance->number();
    if (!is_real(argument.type) && argument.tolerance != 0)
      tolerance->refuse("only real numbers have one");
    if (argument.tolerance < 0 || argument.tolerance >= 1)
      tolerance->refuse("it is a relative error, and must be at least 0 and under 1");
  }

  void read_argument(const JsonField& field) {
    const bool is_array = field.find("count") || field.find("access");
    field.allow_only(
        is_array ? Words{"name", "type", "bytes", "count", "access", "tolerance", "range", "sample"}
                 : Words{"name", "type", "bytes", "count", "value", "example", "range", "sample"});
    KernelArgument argument{.name = checked_name(field.at("name"), field.at("name").text()),
                            .type = read_type(field.at("type"))};
    if (std::ranges::count(kernel_.arguments, argument.name, &KernelArgument::name) > 0)
      field.at("name").refuse("an earlier argument has that name");
    const bool is_struct = argument.type == ArgumentType::structure;
    argument.value_bytes = is_struct ? field.at("bytes").integer() : bytes_per_value(argument.type);
    if (field.find("bytes") &&
        (!is_struct || argument.value_bytes < 1 || argument.value_bytes > max_constant_bytes))
      field.at("bytes").refuse(
          fmt::format("it is the size of a struct, from 1 to {}", max_constant_bytes));
    if (is_array) read_array(field, argument);
    if (const auto value = field.find("value")) {
      if (is_struct) value->refuse("a struct has none, since each launch gets it from the caller");
      argument.value = quantity_in(*value, all_names_);
    }
    read_range(field, argument);
    kernel_.arguments.push_back(argument);
    if (const auto sample = field.find("sample")) read_sample(*sample, argument);
  }

  [[nodiscard]] std::vector<Expression> read_extents(const JsonField& field) const {
    std::vector<Expression> extents;
    for (const JsonField& item : items_up_to(field, 3))
      extents.push_back(expression_in(item, all_names_));
    if (extents.empty()) field.refuse("it lists nothing");
    return extents;
  }

  // A symbol in constant memory is no parameter.
  [[nodiscard]] std::vector<std::size_t> read_parameters(
      const std::optional<JsonField>& field) const {
    std::vector<std::size_t> places;
    Words names = names_of(kernel_.arguments);
    for (std::size_t n = 0; n < names.size(); ++n) {
      if (kernel_.arguments[n].access == Access::constant) names[n].clear();
      if (!field && !names[n].empty()) places.push_back(n);
    }
    for (const JsonField& item : items_up_to(field, max_kernel_arguments)) {
      places.push_back(std::ranges::find(names, checked_name(item, item.text())) - names.begin());
      if (places.back() == names.size())
        item.refuse("it is not the name of an argument that is passed");
    }
    return places;
  }

  [[nodiscard]] KernelLaunch read_launch(const JsonField& field) const {
    field.allow_only(
        {"kernel", "block", "cover", "per_block", "grid", "shared_bytes", "arguments"});
    KernelLaunch launch{.kernel = std::string(trim(field.at("kernel").text())),
                        .block = read_extents(field.at("block")),
                        .shared_bytes = Expression("0", {}),
                        .arguments = read_parameters(field.find("arguments"))};
    constexpr std::string_view allowed =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:<>,()+-*%!=&|? ";
    std::string without_divisions = launch.kernel;
    if (launch.kernel.find("/*") == std::string::npos &&
        launch.kernel.find("//") == std::string::npos)
      std::erase(without_divisions, '/');
    if (launch.kernel.empty() || without_divisions.find_first_not_of(allowed) != std::string::npos)
      field.at("kernel").refuse("it must be a function's name, with any template's arguments");
    if (const auto shared = field.find("shared_bytes"))
      launch.shared_bytes = expression_in(*shared, all_names_);
    if (const auto grid = field.find("grid")) {
      if (field.find("cover") || field.find("per_block"))
        grid->refuse("give either it, or cover and per_block");
      launch.cover = read_extents(*grid);
      launch.per_block.resize(launch.cover.size());
      return launch;
    }
    launch.cover = read_extents(field.at("cover"));
    const auto per_block = field.find("per_block");
    launch.per_block = per_block ? read_extents(*per_block) : launch.block;
    if (per_block && launch.per_block.size() != launch.cover.size())
      per_block->refuse("it must have as many items as cover");
    launch.per_block.resize(launch.cover.size());
    return launch;
  }

  [[nodiscard]] std::vector<KernelLaunch> read_launches(const JsonField& field) const {
    std::vector<KernelLaunch> launches;
    for (const JsonField& item : items_up_to(field, max_launches))
      launches.push_back(read_launch(item));
    if (launches.empty()) field.refuse("it lists nothing");
    return launches;
  }

  void read_source() {
    std::vector<fs::path> folders;
    for (const JsonField& item : items_up_to(top_.find("include_path"), 64))
      folders.push_back(path_in(item));
    const bool is_inline = top_.find("code").has_value();
    if (is_inline && top_.find("source")) top_.at("code").refuse("give either it or source");
    const JsonField field = top_.at(is_inline ? "code" : "source");
    const fs::path file = is_inline ? folder_ / kernel_.name : path_in(field);
    kernel_.source = field.blamed_for([&] {
      const std::string text = is_inline ? field.text() : read_text(file, max_source_bytes);
      // Messages name the kernel and not its file, so that the key does not depend on a path.
      return expand_includes(kernel_.name, clean_source(text), fs::absolute(file).parent_path(),
                             folders,
                             {"hip/hip_runtime.h", "hip/hip_runtime_api.h", "cuda.h",
                              "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h",
                              "climits", "limits.h", "cstdio", "stdio.h", "cstdlib", "stdlib.h"});
    });
    kernel_.source = without_own_definitions(kernel_.source, names_of(kernel_.knobs));
  }

  [[nodiscard]] Json self_contained_json() const {
    Json json = top_.json();
    for (const char* name : {"$schema", "source", "code", "include_path"}) json.erase(name);
    if (json["arguments"].is_object()) json["arguments"] = Json::array({json["arguments"]});
    for (Json& argument : json["arguments"]) argument.erase("sample");
    // A comment in another encoding must read back from a request file as it is hashed here.
    json["code"] = parse_json(json_text(kernel_.source));
    return json;
  }

  const JsonField& top_;
  fs::path folder_;
  KernelDescription kernel_;
  Words size_names_ = Words(KernelVariables().size());
  Words all_names_;
  std::set<std::string> taken_names_{"exact", "wave_size", "compute_units", "and", "or", "not"};
};

}  // namespace

KernelDescription read_kernel(const JsonField& field, const fs::path& folder) {
  KernelDescription kernel = DescriptionReader(field, folder).read();
  kernel.source = kernel.json["code"];
  add_kernel_name(kernel.name);
  return kernel;
}

KernelDescription read_kernel(std::string_view file_or_text) {
  const std::string_view given = trim(file_or_text);
  const bool is_text = given.starts_with('{') || given.find('\n') != std::string_view::npos;
  const fs::path file = is_text ? "" : given;
  try {
    if (given.size() > max_description_bytes)
      fail(SEMTUNE_BAD_ARGUMENT, "it is longer than {} bytes", max_description_bytes);
    const Json json = parse_json_with_comments(is_text ? std::string(given)
                                                       : read_text(file, max_description_bytes));
    return read_kernel(JsonField(json), file.parent_path());
  } catch (const Error& error) {
    fail(SEMTUNE_BAD_ARGUMENT, "the description{}{}: {}", is_text ? "" : " ", file.string(),
         error.what());
  }
}

}  // namespace semtune::core
