#include "kinds/pointwise/function_parameters.hpp"

#include <algorithm>
#include <optional>

#include "kinds/pointwise/source_tokens.hpp"
#include "model/keywords.hpp"

namespace semtune::core {
namespace {

constexpr const char* function_name = "pointwise";

// Describes one parameter of a user's function.
struct Parameter {
  std::string type;  // as the manual spells it; empty if the source's spelling is not understood
  std::string name;
};
using ParameterList = std::vector<Parameter>;

// The compiler converts between real and double, or finds them the same, so it cannot tell two such
// parameters apart.
bool are_interchangeable(const std::string& one, const std::string& other) {
  const auto as_real = [](const std::string& type) {
    return type.starts_with("double") ? "real" + type.substr(std::string_view("double").size())
                                      : type;
  };
  return as_real(one) == as_real(other);
}

// An independent function takes one component at a time.
std::string type_of(const Declaration& op, const ArraySpec& array) {
  if (array.is_reduced()) return "double&";
  if (array.is_struct()) return "const YourStruct&";
  if (array.is_table()) return "const real*";
  if (!array.is_per_point()) return "double";
  const bool has_terms = !op.is_vector && kernel::has_terms(array);
  const char* value = has_terms ? "Output" : "real";
  if (array.is_field()) value = "Field";
  const bool is_output = array.role != Role::read;
  if (array.length == 0 || (op.independent && (has_terms || array.is_field())))
    return fmt::format("{}{}", value, is_output ? "&" : "");
  return fmt::format("{}{} (&)[{}]", is_output ? "" : "const ", value, array.length);
}

// The name of an array stands inside its type.
std::string spelt(const std::string& type, const std::string& name) {
  const std::size_t inside = type.find(")[");
  if (inside != std::string::npos) return std::string(type).insert(inside, name);
  return std::string(trim(type + " " + name));
}

ParameterList declared_parameters(const Declaration& op) {
  ParameterList list;
  if (!op.is_vector) list.push_back({.type = "const Node&", .name = "node"});
  // An independent function takes one output and one field, whichever they are.
  for (const ArraySpec& output :
       std::span(op.outputs).first(op.independent ? 1 : op.outputs.size())) {
    list.push_back({type_of(op, output), output.name});
  }
  for (int n = 0; n < std::ssize(op.inputs); ++n) {
    if (n == 0 || n >= op.fields() || !op.independent)
      list.push_back({type_of(op, op.inputs[n]), op.inputs[n].name});
  }
  return list;
}

std::string type_of_array(const Words& tokens, const std::string& length) {
  const auto has = [&](std::string_view token) { return std::ranges::count(tokens, token) > 0; };
  if (!parse_integer(length)) return "";
  const char* value = has("Output") ? "Output" : "real";
  return fmt::format("{}{} (&)[{}]", has("const") ? "const " : "", has("Field") ? "Field" : value,
                     length);
}

Parameter parameter_of(const Words& tokens) {
  const auto has = [&](std::string_view token) { return std::ranges::count(tokens, token) > 0; };
  Parameter parameter;
  if (has("real") || has("double") || has("float")) {
    parameter.type = has("double") ? "double" : "real";
    if (has("&") && !has("const")) parameter.type += "&";
    if (has("*") || has("[")) parameter.type = "const real*";
  }
  if (has("Node")) parameter.type = "const Node&";
  if (has("Output")) parameter.type = "Output&";
  if (has("Field")) parameter.type = "Field";
  if (const auto open = std::ranges::find(tokens, "["); has("(") && tokens.end() - open > 1)
    parameter.type = type_of_array(tokens, open[1]);
  for (const std::string& token : tokens) {
    if (token == "=" || token == "[") break;
    if (is_identifier(token)) parameter.name = token;
  }
  const Words of_types{"real", "double", "float", "const", "Node", "Output", "Field"};
  if (std::ranges::count(of_types, parameter.name) > 0) parameter.name.clear();
  return parameter;
}

// There are several if the source has overloads, or branches for the preprocessor.
std::vector<ParameterList> written_parameters(const Declaration& op) {
  std::vector<ParameterList> definitions;
  for (const std::vector<Words>& definition : parameters_in_definitions(op.source, function_name)) {
    std::ranges::transform(definition, std::back_inserter(definitions.emplace_back()),
                           parameter_of);
  }
  return definitions;
}

// The name of a parameter that stands where another array of its type was declared.
std::optional<std::string> misplaced_name(const ParameterList& written,
                                          const ParameterList& declared) {
  for (std::size_t place = 0; place < declared.size(); ++place) {
    const std::string& name = written[place].name;
    if (name == declared[place].name) continue;
    for (const Parameter& other : declared) {
      if (other.name == name && are_interchangeable(other.type, declared[place].type)) return name;
    }
  }
  return std::nullopt;
}

std::string what_is_declared(const Declaration& op) {
  Words list;
  for (const auto& [type, name] : declared_parameters(op)) list.push_back(spelt(type, name));
  return fmt::format("the declared arrays call for {}({})", function_name, join(list));
}

std::string first_difference(const ParameterList& written, const ParameterList& declared) {
  if (written.size() != declared.size()) {
    return fmt::format("{} has {} parameters, not {}", function_name, written.size(),
                       declared.size());
  }
  for (std::size_t place = 0; place < declared.size(); ++place) {
    const std::string& type = written[place].type;
    const bool converts = !type.ends_with('&') && are_interchangeable(type, declared[place].type);
    if (type.empty() || type == declared[place].type || converts) continue;
    return fmt::format("parameter {} of {} is `{}`, but {} is declared as one that takes `{}`",
                       place + 1, function_name, spelt(type, written[place].name),
                       declared[place].name, declared[place].type);
  }
  return {};
}

}  // namespace

void check_parameter_names(const Declaration& op) {
  if (op.source.find(function_name) == std::string::npos) {
    fail(SEMTUNE_COMPILE_FAILED, "{}: the source defines no function {}; {}", op.name,
         function_name, what_is_declared(op));
  }
  const ParameterList declared = declared_parameters(op);
  std::optional<std::string> misplaced;
  for (const ParameterList& written : written_parameters(op)) {
    if (written.size() < declared.size()) continue;
    misplaced = misplaced_name(written, declared);
    if (!misplaced) return;
  }
  if (!misplaced) return;
  fail(SEMTUNE_COMPILE_FAILED,
       "{}: the parameter {} is in the place of another array, since arrays are passed in the "
       "order of their declaration; {}",
       op.name, *misplaced, what_is_declared(op));
}

bool takes_an_array(const Declaration& op, std::size_t number) {
  const std::size_t place = number + (op.is_vector ? 0 : 1);
  return std::ranges::any_of(
      parameters_in_definitions(op.source, function_name), [&](const std::vector<Words>& list) {
        const std::size_t left_out = op.independent ? op.outputs.size() + op.fields() - 2 : 0;
        const auto has = [&](const char* token) {
          return std::ranges::count(list[place - left_out], token) > 0;
        };
        return place > left_out && place - left_out < list.size() && (has("[") || has("*"));
      });
}

std::string explain_wrong_parameters(const Declaration& op) {
  const std::vector<ParameterList> definitions = written_parameters(op);
  const std::string difference =
      definitions.size() == 1 ? first_difference(definitions.front(), declared_parameters(op)) : "";
  return fmt::format("{}: {}; {}", op.name,
                     difference.empty() ? "the function's parameters do not fit" : difference,
                     what_is_declared(op));
}

std::string explain_copied_output(const Declaration& op, std::size_t output) {
  const std::string& declared = op.outputs[output].name;
  const std::vector<ParameterList> definitions = written_parameters(op);
  const std::size_t place = output + (op.is_vector ? 0 : 1);
  const bool named = definitions.size() == 1 && place < definitions.front().size() &&
                     !definitions.front()[place].name.empty();
  const std::string& name = named ? definitions.front()[place].name : declared;
  return fmt::format(
      "{0}: the parameter {1} must be `{4} {1}`, or nothing that {2} sets reaches the output "
      "{3}",
      op.name, name, function_name, declared, type_of(op, op.outputs[output]));
}

std::string explain_narrowed_input(const Declaration& op, std::size_t input) {
  const ArraySpec& declared = op.inputs[input];
  return fmt::format(
      "{0}: the parameter for {1} has a type that would lose digits of its values; make it `{2} "
      "{1}`",
      op.name, declared.name, type_of(op, declared));
}

}  // namespace semtune::core
