#include "support/json_field.hpp"

#include <climits>
#include <cmath>

namespace semtune::core {

void JsonField::refuse(const std::string& reason) const {
  // The error of an option starts with its name already.
  if (path_.empty() || reason.starts_with(path_ + ":")) throw Error(SEMTUNE_BAD_ARGUMENT, reason);
  fail(SEMTUNE_BAD_ARGUMENT, "{}: {}", path_, reason);
}

void JsonField::refuse_type(const std::string& wanted) const {
  refuse(fmt::format("it is {:.60}, but must be {}", json_text(value_), wanted));
}

std::string JsonField::path_of(const std::string& name) const {
  return path_.empty() ? name : path_ + "." + name;
}

void JsonField::allow_only(const Words& names) const {
  if (!is_object()) refuse_type("an object");
  for (const auto& [name, member] : value_.items()) {
    if (std::ranges::count(names, name) > 0) continue;
    JsonField(member, path_of(name.substr(0, 64)))
        .refuse("there is no such field; the fields are " + join(names));
  }
}

std::optional<JsonField> JsonField::find(const std::string& name) const {
  if (!value_.contains(name)) return std::nullopt;
  return JsonField(value_[name], path_of(name));
}

JsonField JsonField::at(const std::string& name) const {
  if (!value_.contains(name)) JsonField(value_, path_of(name)).refuse("it is missing");
  return JsonField(value_[name], path_of(name));
}

std::vector<JsonField> JsonField::items() const {
  if (!value_.is_array()) return {*this};
  std::vector<JsonField> list;
  for (const Json& item : value_)
    list.emplace_back(item, fmt::format("{}[{}]", path_, list.size()));
  return list;
}

std::string JsonField::text() const {
  if (!value_.is_string()) refuse_type("a text in quotes");
  return value_;
}

std::string JsonField::option_value() const {
  if (value_.is_boolean()) return value_ ? "on" : "off";
  if (value_.is_number_integer()) return json_text(value_);
  if (!value_.is_number()) return text();
  return number() == std::floor(number()) ? fmt::format("{:.0f}", number()) : json_text(value_);
}

int JsonField::integer() const {
  const auto whole =
      value_.is_number() || value_.is_string() ? parse_integer(option_value()) : std::nullopt;
  if (!whole || *whole < 0 || *whole > INT_MAX) refuse_type("a whole number from 0 up");
  return static_cast<int>(*whole);
}

double JsonField::number() const {
  if (!value_.is_number()) refuse_type("a number");
  return value_;
}

std::vector<double> JsonField::numbers(std::size_t count) const {
  if (!value_.is_array() || value_.size() != count)
    refuse_type(fmt::format("a list of {} numbers", count));
  std::vector<double> list;
  std::ranges::transform(items(), std::back_inserter(list), &JsonField::number);
  return list;
}

int JsonField::one_of(const Words& keywords) const {
  const auto found = std::ranges::find(keywords, keyword_of(text()));
  if (found == keywords.end()) refuse_type("one of " + join(keywords));
  return static_cast<int>(found - keywords.begin());
}

}  // namespace semtune::core
