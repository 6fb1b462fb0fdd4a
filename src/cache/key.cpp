#include "cache/key.hpp"

namespace semtune::core {

Key make_key(const DeviceInfo& device, const Problem& problem, const std::string& kernels_hash) {
  const Basis& basis = problem.basis;
  std::string numbers;
  for (const auto* values : {&basis.derivative, &basis.weights, &basis.nodes}) {
    numbers.append(reinterpret_cast<const char*>(values->data()), values->size() * sizeof(double));
  }
  return {.backend = name_of(device.target.backend),
          .arch = device.target.arch,
          .wave_size = device.target.wave_size,
          .target_id = device.target_id,
          .device = device.model,
          .compute_units = device.compute_units,
          .runtime_version = device.runtime_version,
          .op = problem.op.name,
          .precision = name_of(problem.precision),
          .lx = problem.lx(),
          .basis = basis.name,
          .basis_hash = hash_of(numbers),
          .cluster = problem.cluster,
          .kernels_hash = kernels_hash};
}

std::string folder_name(const std::string& arch, int wave_size) {
  return fmt::format("{}-w{}", arch, wave_size);
}

std::string name_prefix(const Key& key) {
  return fmt::format("{}-{}-lx{}-", key.op, key.precision, key.lx);
}

}  // namespace semtune::core
