#pragma once

#include "model/settings.hpp"

namespace semtune::core {

// The options of every call, followed by those of each kind of kernel.
std::vector<Option> option_table();

// Throws if there is none of that name.
Option option_named(std::string_view name);

// The folder that a user has named, which is empty for a word such as `off`. Throws for a word such
// as `on`, which says that one is wanted but not which.
std::filesystem::path folder_named(std::string_view value);

// Keeps the values that a caller has set.
class Options {
 public:
  // An operator or a basis here takes the place of the option's text, until that is set again.
  OwnObjects own;

  // Throws, and changes nothing, if the name or the value is not valid.
  void set(std::string_view name, std::string_view value);
  // This checks an operator's name and a pin too, so that the error comes from the call at fault.
  void set_checked(std::string_view name, std::string_view value);

  // Fills the rest in from the environment, and then from `settings`.
  [[nodiscard]] Settings resolve(Settings settings = {}) const;
  // The same for one option, so that a bad variable of another does not get in its way.
  [[nodiscard]] Settings resolve_only(const Option& option) const;
  // The value that the option has, in a form that `set` takes.
  [[nodiscard]] std::string text_of(std::string_view name) const;

 private:
  void fill_in(const Option& option, Settings& settings) const;

  std::map<std::string, std::string> values_;
};

}  // namespace semtune::core
