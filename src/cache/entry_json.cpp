#include "cache/entry_json.hpp"

#include <limits>

namespace semtune::core {

// nlohmann's library finds these in the namespace of their types.
template <class Enum>
  requires std::is_same_v<Enum, Effort> || std::is_same_v<Enum, Outcome>
void to_json(nlohmann::json& json, Enum value) {
  json = name_of(value);
}
template <class Enum>
  requires std::is_same_v<Enum, Effort> || std::is_same_v<Enum, Outcome>
void from_json(const nlohmann::json& json, Enum& value) {
  value = parse_keyword<Enum>(json.get<std::string>());
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HashedTable, name, hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameters, integers, tables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, blocks, elements, most_blocks, most_blocks_per_unit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Schedule, threads, shared_bytes, launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchStep, evaluation, seconds, compiled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchRecord, subject, evaluations, seconds, is_complete)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, effort, elements, bytes, time_us, ceiling_us, noise,
                                   spent_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CandidateResult, strategy, outcome, reason, registers,
                                   scratch_bytes, shared_bytes, samples, time_us, spread)

namespace {

// The library would convert any number to a field's type, whether it fits or not. Only the bytes
// that were timed can be past the range of an int. Knobs may be negative, and are compared with the
// strategy before they are used.
void check_numbers(const Json& json, const std::string& name) {
  if (name == "knobs") return;
  if (json.is_structured()) {
    for (const auto& item : json.items())
      check_numbers(item.value(), json.is_object() ? item.key() : name);
  } else if (json.is_number()) {
    const double limit = name == "bytes" ? 0x1p53 : std::numeric_limits<int>::max();
    if (json.get<double>() < 0 || json.get<double>() > limit) {
      fail(SEMTUNE_BAD_ARGUMENT, "{} is not a number from 0 to {}", name, limit);
    }
  }
}

template <class Value>
Value field(const Json& object, const char* name) try {
  return nlohmann::json(object.at(name)).get<Value>();
} catch (const std::exception& error) {
  fail(SEMTUNE_BAD_ARGUMENT, "{}: {}", name, error.what());
}

Key key_of_json(const Json& json) {
  return {.backend = field<std::string>(json, "backend"),
          .arch = field<std::string>(json, "arch"),
          .wave_size = field<int>(json, "wave_size"),
          .target_id = field<std::string>(json, "target_id"),
          .device = field<std::string>(json, "device"),
          .compute_units = field<int>(json, "compute_units"),
          .runtime_version = field<int>(json, "runtime_version"),
          .op = field<std::string>(json, "operator"),
          .precision = field<std::string>(json, "precision"),
          .parameters = field<Parameters>(json, "parameters"),
          .size_class = field<int>(json, "size_class"),
          .pin = field<std::string>(json, "pin"),
          .reproducible = field<bool>(json, "reproducible"),
          .kernels_hash = field<std::string>(json, "kernels_hash"),
          .search_version = field<int>(json, "search_version")};
}

}  // namespace

// A file's name has the hash of this text, so the order of the fields must never change.
Json key_json(const Key& key) {
  return {{"backend", key.backend},
          {"arch", key.arch},
          {"wave_size", key.wave_size},
          {"target_id", key.target_id},
          {"device", key.device},
          {"compute_units", key.compute_units},
          {"runtime_version", key.runtime_version},
          {"operator", key.op},
          {"precision", key.precision},
          {"parameters", nlohmann::json(key.parameters)},
          {"size_class", key.size_class},
          {"pin", key.pin},
          {"reproducible", key.reproducible},
          {"kernels_hash", key.kernels_hash},
          {"search_version", key.search_version}};
}

Json candidate_json(const CandidateResult& candidate) {
  nlohmann::json json = candidate;
  // A time of 0 would be read as a very fast kernel.
  if (candidate.samples == 0) {
    json.erase("time_us");
    json.erase("spread");
  }
  if (candidate.step) json["step"] = *candidate.step;
  return json;
}

CandidateResult candidate_of_json(Json json) try {
  check_numbers(json, "a candidate");
  if (json.at("samples") == 0) json.update({{"time_us", 0}, {"spread", 0}});
  auto candidate = nlohmann::json(json).get<CandidateResult>();
  if (json.contains("step")) candidate.step = field<SearchStep>(json, "step");
  return candidate;
} catch (const std::exception& error) {
  fail(SEMTUNE_BAD_ARGUMENT, "candidates: {}", error.what());
}

Json entry_json(const Entry& entry) {
  Json json{{"schema", current_format},
            {"key", key_json(entry.key)},
            {"strategy", entry.strategy},
            {"binary", entry.binary},
            {"code_hash", entry.code_hash},
            {"schedule", nlohmann::json(entry.schedule)},
            {"timing", entry.timing ? nlohmann::json(*entry.timing) : nlohmann::json()},
            {"candidates", Json::array()},
            {"compiler", entry.compiler},
            {"written_by", entry.written_by}};
  for (const CandidateResult& candidate : entry.candidates)
    json["candidates"].push_back(candidate_json(candidate));
  if (!entry.schedule.knobs.empty()) json["schedule"]["knobs"] = entry.schedule.knobs;
  if (entry.search) json["search"] = nlohmann::json(*entry.search);
  if (entry.provisional) json["provisional"] = true;
  return json;
}

Entry entry_of_json(Json json) {
  check_numbers(json, "the entry");
  Entry entry{.key = key_of_json(json.at("key")),
              .strategy = field<std::string>(json, "strategy"),
              .binary = field<std::string>(json, "binary"),
              .code_hash = field<std::string>(json, "code_hash"),
              .schedule = field<Schedule>(json, "schedule"),
              .timing = json.at("timing").is_null() ? std::nullopt
                                                    : std::optional(field<Timing>(json, "timing")),
              .compiler = field<std::string>(json, "compiler"),
              .written_by = field<std::string>(json, "written_by"),
              .provisional = json.value("provisional", false)};
  if (!json.at("candidates").is_array()) fail(SEMTUNE_BAD_ARGUMENT, "candidates: it is no list");
  for (Json& candidate : json["candidates"])
    entry.candidates.push_back(candidate_of_json(std::move(candidate)));
  if (json["schedule"].contains("knobs"))
    entry.schedule.knobs = field<std::map<std::string, int>>(json["schedule"], "knobs");
  if (json.contains("search")) entry.search = field<SearchRecord>(json, "search");
  return entry;
}

Json flat_key_json(const Key& key, Json parameters) {
  for (const auto& [name, value] : key.parameters.integers) parameters[name] = value;
  for (const auto& [name, table] : key.parameters.tables) {
    parameters[name] = table.name;
    parameters[name + "_hash"] = table.hash;
  }
  const Json nested = key_json(key);
  Json flat;
  for (const auto& [name, value] : nested.items()) {
    flat.update(name == "parameters" ? parameters : Json::object({{name, value}}));
  }
  return flat;
}

}  // namespace semtune::core
