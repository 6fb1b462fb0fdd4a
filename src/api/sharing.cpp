// What an application, or the MPI library, needs to share one decision among processes.
#include "api/boundary.hpp"
#include "tuner/export.hpp"

using namespace semtune::core;

semtune_status semtune_plan_export(const semtune_plan* plan, const void** bytes, size_t* size) {
  return guarded([&] {
    required(plan, "plan");
    required(bytes, "bytes");
    required(size, "size");
    std::call_once(plan->exporting,
                   [&] { plan->exported = export_decision(plan->plan.decision()); });
    *bytes = plan->exported.data();
    *size = plan->exported.size();
  });
}

semtune_status semtune_plan_import(const void* bytes, size_t size, const semtune_options* options,
                                   semtune_plan** plan) {
  return guarded([&] {
    required(plan, "plan");
    *plan = new semtune_plan{import_plan({static_cast<const char*>(required(bytes, "bytes")), size},
                                         options_of(options))};
  });
}

semtune_status semtune_describe_request(int lx, const semtune_options* options,
                                        semtune_request* request) {
  return guarded([&] {
    required(request, "request");
    const Request asked(lx, options_of(options).resolve());
    const auto device = open_device(asked.settings.backend);
    const auto number = [](const Key& key) { return std::stoull(key_hash(key), nullptr, 16); };
    const Key no_sizes{.parameters = {.tables = {{HashedTable::of_rules, {}}}}};
    *request = {.device_kind = number(key_of_device(device->info())),
                .problem = number(with_sizes_of(no_sizes, asked.key(device->info(), 0))),
                .elements = asked.settings.elements.value_or(-1)};
  });
}
