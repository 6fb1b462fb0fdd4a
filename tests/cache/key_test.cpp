#include "cache/key.hpp"

#include "cache/entry.hpp"
#include "kinds/source.hpp"
#include "support/kernel_bench.hpp"

namespace semtune::core {

TEST_CASE("Each kind of device and each toolkit has its own entry, wherever the device is") {
  const DeviceInfo device{.target = target_named("gfx90a"),
                          .target_id = "gfx90a:xnack-",
                          .model = "MI250X",
                          .compute_units = 110,
                          .runtime_version = 603,
                          .location = "0000:c1:00.0"};
  const auto path_for = [](const DeviceInfo& info) {
    return entry_path(Request(8, {}).key(info, 15), Effort::normal);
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

TEST_CASE("A change to the candidates changes the key of a tuning, and of nothing else") {
  Family& family = const_cast<Family&>(family_named("stream"));
  const auto proposals = family.proposals;
  // Each key has another runtime, since a process lists the candidates only once for one device.
  int keys_made = 0;
  const auto changes_key = [&](int size_class) {
    const auto version = [&] {
      return Request(0, {.op = "xpay"})
          .key({.target = target_named("sm_86"), .runtime_version = ++keys_made}, size_class)
          .search_version;
    };
    const int before = version();
    family.proposals = [&](const Problem& problem, const Target& target, SearchScope scope) {
      std::vector<Strategy> list = proposals(problem, target, scope);
      list.push_back(make_strategy("stream", {{"block", 64}, {"bytes", 64}}));
      return list;
    };
    const int after = version();
    family.proposals = proposals;
    CHECK(version() == before);
    return after != before;
  };
  CHECK(changes_key(15));
  CHECK_FALSE(changes_key(0));
}

TEST_CASE("Editing a kernel's file calls for a new tuning of just the problems that use it") {
  const auto files_that_matter = [](const std::string& op, int lx, const char* arch) {
    const auto problem = make_problem(lx, {.op = op});
    const auto used = families_for(*problem, target_named(arch));
    Words paths;
    for (const auto& [path, contents] : kernel_files()) {
      KernelFiles edited = kernel_files();
      edited.at(path).remove_suffix(1);
      if (kernels_hash(*problem, used, edited) != kernels_hash(*problem, used))
        paths.emplace_back(path);
    }
    return join(paths);
  };
  CHECK_THAT(files_that_matter("ax_helm", 8, "sm_90"),
             CONTAINS("element/families/pencil_prefetch.h") && CONTAINS("element/families/1d.h") &&
                 CONTAINS("element/operators/ax_helm.h") && CONTAINS("platform/base.h") &&
                 !CONTAINS("vector/") && !CONTAINS("simd") && !CONTAINS("metrics.h") &&
                 !CONTAINS("checks/"));
  CHECK_THAT(files_that_matter("opgrad", 8, "x86-64-v3"),
             CONTAINS("metrics.h") && CONTAINS("simd.h") && !CONTAINS("pencil"));
  CHECK_THAT(files_that_matter("dot", 0, "gfx90a"), CONTAINS("reduce.h") && CONTAINS("dot.h") &&
                                                        !CONTAINS("stream.h") &&
                                                        !CONTAINS("element/"));
}

}  // namespace semtune::core
