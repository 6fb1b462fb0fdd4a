#include <algorithm>
#include <iostream>
#include <tuple>

#include "cache/format_1.hpp"
#include "cache/store.hpp"
#include "cli/commands.hpp"
#include "report/page.hpp"

namespace semtune::cli {
namespace {

using namespace core;

// A flag that was not given lets everything through. A cache may hold users' own operators.
std::vector<StoredEntry> selected(const Flags& flags, const Store& store) {
  const std::vector<int> sizes = flags.lx.empty() ? std::vector<int>{} : parse_lx_list(flags.lx);
  const auto list_of = [&](const std::string& option) {
    const auto given = flags.options.find(option);
    const std::string text = given != flags.options.end() ? keyword_of(given->second) : "all";
    return text == "all" ? Words{} : split(text, ',');
  };
  const Words operators = list_of("operator");
  const Words precisions = list_of("precision");
  for (const std::string& precision : precisions) parse_keyword<Precision>(precision);

  const auto allows = [](const auto& list, const auto& value) {
    return list.empty() || std::ranges::find(list, value) != list.end();
  };
  std::vector<StoredEntry> entries = store.list();
  std::erase_if(entries, [&](const StoredEntry& stored) {
    const Key& key = stored.entry.key;
    return !allows(sizes, key.parameters.lx()) || !allows(operators, keyword_of(key.op)) ||
           !allows(precisions, key.precision);
  });
  std::ranges::stable_sort(entries, {}, [](const StoredEntry& stored) {
    const Key& key = stored.entry.key;
    return std::tuple(key.arch, key.op, key.precision, key.parameters.lx(), key.size_class);
  });
  return entries;
}

Json row_of(const StoredEntry& stored) {
  const Json whole = entry_json(stored.entry);
  Json row = stored.entry.format == 1 ? format_1_key_json(stored.entry.key)
                                      : flat_key_json(stored.entry.key, {{"lx", 0}, {"basis", ""}});
  row["format"] = stored.entry.format;
  row["strategy"] = whole["strategy"];
  if (!whole["timing"].is_null()) row.update(whole["timing"]);
  if (stored.entry.key.pin.empty()) row["pin"] = nullptr;
  row["entry"] = stored.file.string();
  row["candidates"] = whole["candidates"];
  return row;
}

}  // namespace

int run_report(const Flags& flags) {
  const Settings settings = common_settings(flags);
  std::vector<Entry> entries;
  for (const StoredEntry& stored : selected(flags, Store(settings, Log(settings.log))))
    entries.push_back(stored.entry);
  if (entries.empty()) fail(SEMTUNE_CACHE_MISS, "there are no such entries to report on");
  const std::string page = report_page(entries);
  if (flags.output.empty()) {
    std::cout << page;
  } else {
    write_output(flags.output, page);
  }
  return exit_done;
}

int run_show(const Flags& flags) {
  const Settings settings = common_settings(flags);
  const Store store(settings, Log(settings.log));
  Rows rows;
  for (const StoredEntry& stored : selected(flags, store)) rows.push_back(row_of(stored));
  if (rows.empty()) {
    std::cerr << "semtune: no such entries in "
              << (store.roots().empty() ? "any cache"
                                        : join({store.roots().begin(), store.roots().end()}))
              << '\n';
  }
  const Words columns{"arch",   "operator", "precision",  "lx",       "basis", "size_class",
                      "effort", "time_us",  "ceiling_us", "strategy", "pin",   "format"};
  if (flags.json || !flags.candidates) {
    print_rows(rows, columns, flags.json);
    return exit_done;
  }
  for (const Json& row : rows) {
    print_rows({row}, columns, false);
    std::cout << '\n';
    print_rows(row["candidates"].get<Rows>(),
               {"outcome", "time_us", "spread", "registers", "scratch_bytes", "shared_bytes",
                "strategy", "reason"},
               false);
    std::cout << '\n';
  }
  return exit_done;
}

}  // namespace semtune::cli
