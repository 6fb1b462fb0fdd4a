#include "cache/entry.hpp"
#include "cache/files.hpp"
#include "kinds/raw/description.hpp"
#include "request_file/declaration_json.hpp"
#include "request_file/request_file.hpp"

namespace semtune::core {
namespace {

Json basis_json(const Basis& basis) {
  Json json{{"derivative", basis.derivative}, {"weights", basis.weights}};
  if (!basis.nodes.empty()) json["nodes"] = basis.nodes;
  return json;
}

// Each sample goes into a file beside the request.
Json kernel_request_json(const KernelDescription& kernel, const std::filesystem::path& folder) {
  Json json = kernel.json;
  for (std::size_t n = 0; n < kernel.arguments.size(); ++n) {
    const auto& sample = kernel.arguments[n].sample;
    if (!sample) continue;
    const std::string name = hash_of(*sample) + ".bin";
    if (std::error_code unknown; !std::filesystem::exists(folder / name, unknown))
      write_whole(folder / name, *sample);
    json["arguments"][n]["sample"] = name;
  }
  return {{"format", request_format}, {"kernel", json}};
}

Json operator_request_json(const Problem& problem, const OwnObjects& own) {
  Json json{{"format", request_format},
            {"operator",
             problem.declaration ? declaration_json(*problem.declaration) : Json(problem.name)},
            {"precision", name_of(problem.precision)}};
  for (const auto& [name, value] : problem.parameters.integers) json[name] = value;
  for (const auto& [name, table] : problem.parameters.tables) {
    if (table.name != HashedTable::callers_own) {
      json[name] = table.name;
    } else if (name == "basis" && own.basis) {
      json[name] = basis_json(*own.basis);
    } else if (name == "interpolation" && own.interpolation) {
      json[name] = own.interpolation->matrix;
    }
  }
  return json;
}

// It has no element count yet.
Json request_json(const Request& request) {
  const Settings& settings = request.settings;
  const OwnObjects& own = settings.problem.own;
  Json json = own.kernel ? kernel_request_json(*own.kernel, settings.record_dir)
                         : operator_request_json(request.problem, own);
  // What was left at its default is left to the environment of the offline job. So is a back end
  // that the program did not choose, since the short run may have had no GPU, and a quick effort
  // that it did not choose, since that would not serve a run at the normal one.
  const auto add = [&](const std::string& name, const std::string& value, bool differs) {
    if (differs || settings.set_by_caller.contains(name)) json[name] = value;
  };
  const std::optional<Pin>& pin = request.restriction.pin;
  add("strategy", pin ? to_text(*pin) : "", pin.has_value());
  add("reproducible", name_of(settings.reproducible), request.restriction.reproducible);
  add("effort", name_of(settings.effort), settings.effort == Effort::exhaustive);
  add("budget", option_named("budget").text(settings), false);
  add("backend", name_of(settings.backend), false);
  return json;
}

// JSON cannot hold a source that is not UTF-8, and with other bytes it would have another key.
void move_source_out_if_not_utf8(Json& op, const std::filesystem::path& folder) {
  if (!op.is_object() || parse_json(json_text(op["source"])) == op["source"]) return;
  const std::string source = op["source"];
  const std::string name = hash_of(source) + ".h";
  write_whole(folder / name, source);
  op.erase("source");
  op["source_file"] = name;
}

void write_request(const Request& request, Json json) {
  const Settings& settings = request.settings;
  const Problem& problem = request.problem;
  // Ranks differ in their element counts, but those of one size class ask for the same thing. A
  // GPU's classes include the CPU's.
  const std::filesystem::path file =
      settings.record_dir /
      fmt::format("{}-{}-lx{}-s{}-{}.json", problem.name, name_of(problem.precision), problem.lx(),
                  problem.workload.size_class(settings.elements, Backend::hip),
                  hash_of(json_text(json) +
                          (problem.is_raw ? key_hash({.parameters = problem.parameters}) : "")));
  if (std::error_code unknown; std::filesystem::exists(file, unknown)) return;
  if (problem.is_raw) json["sizes"] = settings.problem.sizes;
  if (settings.elements && !problem.is_raw) json["elements"] = *settings.elements;
  write_whole(file, json_text(json, 2) + "\n");
}

}  // namespace

void record_request(const Request& request, const Log& log) try {
  const Settings& settings = request.settings;
  if (settings.record_dir.empty()) return;
  Json json = request_json(request);
  if (json.contains("operator")) move_source_out_if_not_utf8(json["operator"], settings.record_dir);
  // The real run may have the short run's variables or not, and each way has an entry of its own.
  std::vector<Json> variants{json};
  for (const char* name : {"strategy", "reproducible"}) {
    if (!json.contains(name) || settings.set_by_caller.contains(name)) continue;
    for (Json variant : std::vector(variants)) {
      variant.erase(name);
      variants.push_back(std::move(variant));
    }
  }
  for (const Json& variant : variants) write_request(request, variant);
} catch (const std::runtime_error& error) {
  log.warn(fmt::format("{} is not recorded: {}", request.problem.title(), error.what()));
}

}  // namespace semtune::core
