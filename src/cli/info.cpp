#include <iostream>

#include "cli/commands.hpp"
#include "device/device.hpp"
#include "jit/compiler.hpp"
#include "space/pin.hpp"
#include "tuner/plan.hpp"

namespace semtune::cli {
namespace {

using namespace core;

Json describe_device(Backend backend) {
  Json row{{"kind", "device"}, {"backend", name_of(backend)}, {"available", false}};
  try {
    const DeviceInfo info = open_device(backend)->info();
    row.update({{"arch", info.target.arch},
                {"wave_size", info.target.wave_size},
                {"target_id", info.target_id},
                {"device", info.model},
                {"compute_units", info.compute_units},
                {"runtime_version", info.runtime_version}});
    const std::string compiler = Compiler(info).name();
    row.update({{"compiler", compiler.substr(0, compiler.find(" -"))}, {"available", true}});
  } catch (const Error& error) {
    row["note"] = error.what();
  }
  return row;
}

// "r:double workspace:byte". An array of the plan's own precision has its bare name.
std::string typed_names(const Json& names, const Json& types) {
  Words list;
  for (std::size_t n = 0; n < names.size(); ++n) {
    list.push_back(names[n]);
    if (types[n] != "real") list.back() += ":" + types[n].get<std::string>();
  }
  return join(list, " ");
}

// An array whose type follows the precision has the type "real".
Json describe_arrays_of(const Operator& op) {
  const auto in = [&](Precision precision) {
    return describe_arrays(
        op.make_problem(op.takes_lx ? min_lx : 0, {.precision = precision})->signature);
  };
  Json arrays = in(Precision::f64);
  const Json single = in(Precision::f32);
  for (const char* list : {"output_types", "input_types"}) {
    for (std::size_t n = 0; n < arrays[list].size(); ++n) {
      if (arrays[list][n] != single[list][n]) arrays[list][n] = "real";
    }
  }
  return arrays;
}

Rows describe_operators(bool json) {
  Rows rows;
  for (const Operator& op : built_in_operators()) {
    Json& row = rows.emplace_back(Json{{"kind", "operator"}, {"operator", op.name}});
    row.update(describe_arrays_of(op));
    if (json) continue;
    row["outputs"] = typed_names(row["outputs"], row["output_types"]);
    row["inputs"] = typed_names(row["inputs"], row["input_types"]);
  }
  return rows;
}

Rows describe_knobs() {
  Rows rows;
  for (const Family* listed : families()) {
    const Family& family = *listed;
    if (family.is_wildcard()) continue;
    for (const Knob& knob : family.knobs) {
      Words idle;
      for (const Backend backend : knob.no_effect_on) {
        if (family.can_run_on({.backend = backend})) idle.push_back(name_of(backend));
      }
      rows.push_back({{"kind", "knob"},
                      {"family", family.name},
                      {"knob", knob.name},
                      {"default", knob.keywords.empty() ? std::to_string(knob.default_value)
                                                        : knob.keywords.at(knob.default_value)},
                      {"values", values_of(knob)},
                      {"no_effect_on", idle.empty() ? Json() : Json(join(idle, " "))}});
    }
  }
  return rows;
}

}  // namespace

int run_info(const Flags& flags) {
  const Settings settings = common_settings(flags);
  const Rows library{
      {{"kind", "library"},
       {"version", SEMTUNE_VERSION},
       {"cache_dir", settings.cache_dir.empty() ? "none" : settings.cache_dir.string()}}};
  Rows devices;
  for (const Backend backend : built_backends()) devices.push_back(describe_device(backend));

  const std::vector<std::pair<Rows, Words>> tables{
      {library, {"version", "cache_dir"}},
      {devices, {"backend", "arch", "wave_size", "compute_units", "device", "compiler", "note"}},
      {describe_operators(flags.json), {"operator", "outputs", "inputs"}},
      {describe_knobs(), {"family", "knob", "default", "values", "no_effect_on"}}};
  Rows all;
  for (const auto& [rows, columns] : tables) {
    if (!flags.json) {
      if (!all.empty()) std::cout << '\n';
      print_rows(rows, columns, false);
      if (columns.front() == "operator") {
        std::cout << "An array with no type after it holds double in f64, and float in f32.\n";
      }
    }
    all.insert(all.end(), rows.begin(), rows.end());
  }
  if (flags.json) print_rows(all, {}, true);
  return exit_done;
}

}  // namespace semtune::cli
