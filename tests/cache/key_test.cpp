#include "cache/key.hpp"

#include "cache/entry.hpp"
#include "sem/operators.hpp"
#include "space/source.hpp"
#include "support/sandbox.hpp"

namespace semtune::core {

TEST_CASE("Each kind of device and each toolkit has its own entry, wherever the device is") {
  const DeviceInfo device{.target = target_named("gfx90a"),
                          .target_id = "gfx90a:xnack-",
                          .model = "MI250X",
                          .compute_units = 110,
                          .runtime_version = 603,
                          .location = "0000:c1:00.0"};
  const auto path_for = [](const DeviceInfo& info) {
    return entry_path(make_key(info, make_problem(8, {}), "kernels"), Effort::normal);
  };
  const auto path_with = [&](auto DeviceInfo::* field, auto value) {
    DeviceInfo other = device;
    other.*field = std::move(value);
    return path_for(other);
  };
  const std::string path = path_for(device);
  CHECK(path_with(&DeviceInfo::target, target_named("gfx908")) != path);
  CHECK(path_with(&DeviceInfo::target_id, "gfx90a:xnack+") != path);
  CHECK(path_with(&DeviceInfo::model, "MI210") != path);
  CHECK(path_with(&DeviceInfo::compute_units, 104) != path);
  CHECK(path_with(&DeviceInfo::runtime_version, 604) != path);
  CHECK(path_with(&DeviceInfo::location, "0000:c6:00.0") == path);
}

TEST_CASE("A change to a family or the platform calls for a new tuning, another operator's not") {
  const Operator op = make_problem(8, {}).op;
  const auto hash_with_changed = [&](std::string_view path) {
    KernelFiles files = kernel_files();
    files.at(path).remove_suffix(1);
    return kernels_hash(op, files);
  };
  for (const auto& [path, contents] : kernel_files()) {
    INFO(path);
    if (path.starts_with("operators/") || path.starts_with("checks/")) continue;
    CHECK(hash_with_changed(path) != kernels_hash(op));
  }
  CHECK(hash_with_changed("operators/dot.h") == kernels_hash(op));
}

TEST_CASE("A change to a header calls for a new tuning of the operators that include it") {
  KernelFiles files = kernel_files();
  files.at("operators/metrics.h").remove_suffix(2);
  const Operator& includes_it = operator_named("opgrad");
  const Operator& does_not = operator_named("dot");
  CHECK(kernels_hash(includes_it, files) != kernels_hash(includes_it));
  CHECK(kernels_hash(does_not, files) == kernels_hash(does_not));
}

}  // namespace semtune::core
