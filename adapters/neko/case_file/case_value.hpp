// The values of a case file, as Neko reads them.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace semtune::neko {

// Of two equal names in an object the first counts. Throws SEMTUNE_BAD_ARGUMENT if Neko would not
// read the text, or if it nests too deeply.
nlohmann::json parse_case(std::string_view text);

// Refers to a value that may be missing, with the path by which errors name it.
class CaseValue {
 public:
  CaseValue(const nlohmann::json* json, std::string path) : json_(json), path_(std::move(path)) {}

  // Follows a path that has dots between its names.
  CaseValue operator[](const std::string& names) const;

  [[nodiscard]] bool exists() const { return json_ != nullptr && !json_->is_null(); }
  [[nodiscard]] bool is_integer() const { return exists() && json_->is_number_integer(); }
  [[nodiscard]] bool is_zero() const { return exists() && *json_ == 0; }
  // Whether it is a string that holds no number, and so names a constant.
  [[nodiscard]] bool is_name() const;
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] CaseValue called(std::string path) const { return {json_, std::move(path)}; }

  // These are empty for anything but a string. A keyword is in lower case, with no blanks.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string keyword() const;

  // These two throw if the value is of another sort. A switch that is missing is off.
  [[nodiscard]] bool is_on() const;
  [[nodiscard]] int whole_number(int least) const;

  // Anything but a list counts as a list of one.
  [[nodiscard]] std::vector<CaseValue> items() const;

 private:
  const nlohmann::json* json_;
  std::string path_;
};

}  // namespace semtune::neko
