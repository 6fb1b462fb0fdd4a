#include "model/json.hpp"

#include "model/error.hpp"

namespace semtune::core {

Json parse_json(std::string_view text) try {
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > max_json_depth) {
      fail(SEMTUNE_BAD_ARGUMENT, "it nests deeper than {} levels", max_json_depth);
    }
    return true;
  });
} catch (const Json::exception& error) {
  const std::string_view message = error.what();
  fail(SEMTUNE_BAD_ARGUMENT, "it is not JSON:{:.200}", message.substr(message.find(']') + 1));
}

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace semtune::core
