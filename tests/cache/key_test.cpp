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

TEST_CASE("A change to the seeds changes the key of a tuning, and of nothing else") {
  const Request request(0, {.problem = {.op = "xpay"}});
  const DeviceInfo device{.target = target_named("sm_86")};
  const Key tuned = request.key(device, 15);
  const Key untimed = request.key(device, 0);
  auto& files = const_cast<Problem&>(request.problem).own_files;
  files["seeds/reduce.txt"] = "block=64";
  CHECK(request.key(device, 15) == tuned);
  files["seeds/stream.txt"] = "block=64";
  CHECK(request.key(device, 15) != tuned);
  CHECK(request.key(device, 0) == untimed);
}

TEST_CASE("Editing a kernel's file calls for a new tuning of just the problems that use it") {
  const auto files_that_matter = [](const std::string& op, int lx, const char* arch) {
    const auto problem = make_problem(lx, {.op = op});
    const auto used = Space(*problem, target_named(arch)).families();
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
                 !CONTAINS("checks/") && !CONTAINS("convect"));
  CHECK_THAT(files_that_matter("opgrad", 8, "x86-64-v3"),
             CONTAINS("metrics.h") && CONTAINS("simd.h") && !CONTAINS("pencil"));
  CHECK_THAT(files_that_matter("dot", 0, "gfx90a"), CONTAINS("reduce.h") && CONTAINS("dot.h") &&
                                                        !CONTAINS("stream.h") &&
                                                        !CONTAINS("element/"));
}

}  // namespace semtune::core
