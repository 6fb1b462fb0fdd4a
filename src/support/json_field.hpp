#pragma once

#include <optional>

#include "support/json.hpp"
#include "support/keywords.hpp"

namespace semtune::core {

// Refers to one value in a JSON file that a person may have written. Every error names the value by
// its path, such as operator.inputs[2].kind.
class JsonField {
 public:
  explicit JsonField(const Json& value, std::string path = "")
      : value_(value), path_(std::move(path)) {}

  [[nodiscard]] const Json& json() const { return value_; }
  [[nodiscard]] bool is_object() const { return value_.is_object(); }
  // Throws unless this is an object whose members all have one of these names.
  void allow_only(const Words& names) const;
  [[nodiscard]] std::optional<JsonField> find(const std::string& name) const;
  [[nodiscard]] JsonField at(const std::string& name) const;
  // A single value counts as a list of one.
  [[nodiscard]] std::vector<JsonField> items() const;

  [[nodiscard]] std::string text() const;
  // Spells a text, a number or a truth value as an option's value.
  [[nodiscard]] std::string option_value() const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;
  // The place of this keyword in the list.
  [[nodiscard]] int one_of(const Words& keywords) const;

  [[noreturn]] void refuse(const std::string& reason) const;

  // Does the work, and puts this field's path ahead of its error.
  template <class Work>
  auto blamed_for(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      refuse(error.what());
    }
  }

 private:
  [[nodiscard]] std::string path_of(const std::string& name) const;
  [[noreturn]] void refuse_type(const std::string& wanted) const;

  const Json& value_;
  std::string path_;
};

}  // namespace semtune::core
