#include "cache/format_1.hpp"

namespace semtune::core {
namespace {

// Format 1 had these as fixed fields of its key, which were 0 or empty where they did not apply.
Json parameters_in(const Json& key) {
  Json parameters{{"integers", Json::object()}, {"tables", Json::object()}};
  for (const char* name : {"lx", "cluster"}) {
    if (key.at(name) != 0) parameters["integers"][name] = key.at(name);
  }
  if (!key.at("basis").get<std::string>().empty()) {
    parameters["tables"]["basis"] = {{"name", key.at("basis")}, {"hash", key.at("basis_hash")}};
  }
  return parameters;
}

// `launches` was 0 but for a reduction, and `threads_per_element` was set where blocks cut across
// elements.
Json schedule_in(const Json& launch) {
  const bool cuts_across = launch.contains("threads_per_element");
  Json first{{"blocks", launch.value("threads_per_element", Json(1))},
             {"elements", launch.at(cuts_across ? "threads" : "elements_per_block")},
             {"most_blocks", 0},
             {"most_blocks_per_unit", launch.at("blocks_per_unit")}};
  if (launch.at("launches") != 0)
    first["most_blocks"] = launch.at("blocks_per_unit") == 0 ? 1024 : 8192;
  Json launches = Json::array({first});
  if (launch.at("launches") == 2) {
    launches.push_back(
        {{"blocks", 1}, {"elements", 1}, {"most_blocks", 1}, {"most_blocks_per_unit", 0}});
  }
  return {{"threads", launch.at("threads")},
          {"shared_bytes", launch.at("shared_bytes")},
          {"launches", launches}};
}

}  // namespace

Json upgrade_format_1(Json entry) {
  entry.at("key").update({{"parameters", parameters_in(entry.at("key"))}, {"search_version", 0}});
  entry.update(
      {{"schedule", schedule_in(entry.at("launch"))}, {"code_hash", entry.value("code_hash", "")}});
  return entry;
}

Json format_1_key_json(const Key& key) {
  Json flat =
      flat_key_json(key, {{"lx", 0}, {"basis", ""}, {"basis_hash", hash_of("")}, {"cluster", 0}});
  flat.erase("search_version");
  return flat;
}

}  // namespace semtune::core
