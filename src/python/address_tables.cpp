#include "python/address_tables.hpp"

#include <nanobind/nanobind.h>

namespace semtune::python {

AddressTables::Table AddressTables::table_for(const Addresses& addresses, bool on_default_stream) {
  constexpr int most_added = 256;
  auto entry = entries_.find(addresses);
  if (entry == entries_.end()) {
    if (on_default_stream && ++added_ > most_added) drop_unused();
    Table table = copied(addresses);
    entry = entries_.try_emplace(addresses, Entry{.table = std::move(table)}).first;
  }
  if (!on_default_stream) entry->second.must_stay = true;
  return entry->second.table;
}

AddressTables::Table AddressTables::copied(const Addresses& addresses) const try {
  const nanobind::gil_scoped_release release;
  return std::make_shared<const Array<const void*>>(plan_, addresses);
} catch (const Error& error) {
  if (error.status() != SEMTUNE_RUNTIME_ERROR) throw;
  throw Error(
      error.status(),
      error.what() +
          std::string(
              "; if a graph is being captured, bind the list of arrays before that begins"));
}

void AddressTables::drop_unused() {
  // The GIL stays held, so that no thread launches on a table between the wait and its release.
  plan_.synchronize();
  std::erase_if(entries_, [](const auto& entry) {
    return !entry.second.must_stay && entry.second.table.use_count() == 1;
  });
  added_ = 0;
}

}  // namespace semtune::python
