#include "support/json.hpp"

#include <set>
#include <span>
#include <utility>
#include <vector>

#include "support/error.hpp"

namespace semtune::core {
namespace {

// Builds a document from the parser's events, in time that is in proportion to its size. The
// library's own builders search an ordered object for every key, and one of them searches an array
// after every object.
class DocumentBuilder final : public nlohmann::json_sax<Json> {
 public:
  Json take_document() { return std::move(open_.front().values.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& value) override { return add(std::move(value)); }

  bool start_array(std::size_t /*size*/) override { return descend(); }
  bool start_object(std::size_t /*size*/) override { return descend(); }
  bool end_array() override { return add(ascend().values); }

  bool key(string_t& name) override {
    open_.back().names.push_back(std::move(name));
    return true;
  }

  bool end_object() override {
    auto [names, values] = ascend();
    Json::object_t object;
    object.reserve(names.size());
    std::set<std::string_view> seen;
    for (std::size_t n = 0; n < names.size(); ++n) {
      if (!seen.insert(names[n]).second)
        fail(SEMTUNE_BAD_ARGUMENT, "{}: it is given twice, so remove one", path_of(names[n]));
      object.emplace_back(names[n], std::move(values[n]));
    }
    return add(std::move(object));
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    fail(SEMTUNE_BAD_ARGUMENT, "it is not JSON:{:.200}", message.substr(message.find(']') + 1));
  }

 private:
  // An array has no names.
  struct Container {
    std::vector<std::string> names;
    Json::array_t values;
  };

  bool add(Json value) {
    open_.back().values.push_back(std::move(value));
    return true;
  }

  bool descend() {
    if (open_.size() > max_json_depth) {
      fail(SEMTUNE_BAD_ARGUMENT, "it nests deeper than {} levels", max_json_depth);
    }
    open_.emplace_back();
    return true;
  }

  Container ascend() {
    Container closed = std::move(open_.back());
    open_.pop_back();
    return closed;
  }

  // Gives the place of a member of the object that has just been closed, as in inputs[2].kind.
  [[nodiscard]] std::string path_of(const std::string& member) const {
    std::string path;
    const auto add_name = [&](const std::string& name) {
      path += fmt::format("{}{}", path.empty() ? "" : ".", name.substr(0, 64));
    };
    for (const auto& [names, values] : std::span(open_).subspan(1)) {
      if (names.empty()) {
        path += fmt::format("[{}]", values.size());
      } else {
        add_name(names.back());
      }
    }
    add_name(member);
    return path;
  }

  // The first holds the document itself.
  std::vector<Container> open_ = std::vector<Container>(1);
};

}  // namespace

Json parse_json(std::string_view text) {
  DocumentBuilder builder;
  Json::sax_parse(text, &builder);
  return builder.take_document();
}

Json parse_json_with_comments(std::string_view text) {
  DocumentBuilder builder;
  Json::sax_parse(text, &builder, Json::input_format_t::json, true, true);
  return builder.take_document();
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace semtune::core
