#include "neko/case_file/case_value.hpp"

#include <charconv>
#include <cmath>
#include <optional>
#include <ranges>

#include "common/failure.hpp"
#include "common/variables.hpp"
#include "neko/case_file/strict_json.hpp"

namespace semtune::neko {
namespace {

using adapter::fail;
using Json = nlohmann::json;

constexpr std::size_t max_depth = 32;

// Builds a document from the parser's events. The library's own builders keep the last of two equal
// names, and the one that can limit the depth searches an array after every object.
class CaseBuilder final : public nlohmann::json_sax<Json> {
 public:
  Json take_document() { return std::move(open_.front().value.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& value) override { return add(std::move(value)); }

  bool start_array(std::size_t /*size*/) override { return descend(Json::array()); }
  bool start_object(std::size_t /*size*/) override { return descend(Json::object()); }
  bool end_array() override { return ascend(); }
  bool end_object() override { return ascend(); }

  bool key(string_t& name) override {
    open_.back().next_name = std::move(name);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    fail(SEMTUNE_BAD_ARGUMENT, "it is not JSON:{:.200}", message.substr(message.find(']') + 1));
  }

 private:
  // Holds an array or an object whose end has not come yet.
  struct Container {
    Json value;
    std::string next_name;
  };

  bool add(Json value) {
    Container& into = open_.back();
    if (into.value.is_array()) {
      into.value.push_back(std::move(value));
    } else {
      into.value.emplace(std::move(into.next_name), std::move(value));
    }
    return true;
  }

  bool descend(Json empty) {
    if (open_.size() > max_depth)
      fail(SEMTUNE_BAD_ARGUMENT, "it nests deeper than {} levels", max_depth);
    open_.push_back({.value = std::move(empty)});
    return true;
  }

  bool ascend() {
    Json closed = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(closed));
  }

  // The first holds the document itself.
  std::vector<Container> open_{Container{.value = Json::array()}};
};

// Neko also takes a number in quotes.
std::optional<std::int64_t> integer_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace

Json parse_case(std::string_view text) {
  CaseBuilder builder;
  Json::sax_parse(strict_json(text), &builder);
  return builder.take_document();
}

CaseValue CaseValue::operator[](const std::string& names) const {
  const Json* value = json_;
  for (const auto part : std::views::split(names, '.')) {
    const std::string name(part.begin(), part.end());
    value = value != nullptr && value->contains(name) ? &value->at(name) : nullptr;
  }
  return {value, path_.empty() ? names : path_ + "." + names};
}

bool CaseValue::is_name() const { return !text().empty() && !integer_in(text()); }

std::string CaseValue::text() const {
  return exists() && json_->is_string() ? json_->get<std::string>() : "";
}

std::string CaseValue::keyword() const {
  std::string word = text();
  std::erase(word, ' ');
  return adapter::lower_case(word);
}

// Neko takes any string but "true" for false, which the writer of "yes" does not mean.
bool CaseValue::is_on() const {
  if (!exists()) return false;
  if (json_->is_number()) return json_->get<double>() > 0;
  if (!json_->is_boolean() && text() != "true" && text() != "false")
    fail(SEMTUNE_BAD_ARGUMENT, "{} must be true or false", path_);
  return *json_ == true || text() == "true";
}

int CaseValue::whole_number(int least) const {
  constexpr int most = 1000;
  const double number = exists() && json_->is_number()
                            ? json_->get<double>()
                            : static_cast<double>(integer_in(text()).value_or(-1));
  if (number < least || number > most || number != std::floor(number)) {
    fail(SEMTUNE_BAD_ARGUMENT, "{} is {:.40}, but must be a whole number from {} to {}", path_,
         exists() ? json_->dump(-1, ' ', false, Json::error_handler_t::replace) : "missing", least,
         most);
  }
  return static_cast<int>(number);
}

std::vector<CaseValue> CaseValue::items() const {
  if (!exists()) return {};
  if (!json_->is_array()) return {*this};
  std::vector<CaseValue> items;
  for (const Json& item : *json_)
    items.emplace_back(&item, fmt::format("{}[{}]", path_, items.size()));
  return items;
}

}  // namespace semtune::neko
