#pragma once

#include <string>

#include "model/problem.hpp"
#include "model/target.hpp"

namespace semtune::core {

// All that a stored decision depends on. Inputs only: nothing that is measured or compiled.
struct Key {
  std::string backend;
  std::string arch;
  int wave_size = 0;
  std::string target_id;
  std::string device;
  int compute_units = 0;
  int runtime_version = 0;
  std::string op;
  std::string precision;
  int lx = 0;
  std::string basis;
  std::string basis_hash;
  int cluster = 0;
  int size_class = 0;  // 0 for a strategy that was not timed
  std::string pin;
  bool reproducible = false;
  std::string kernels_hash;

  bool operator==(const Key&) const = default;
};

// With no size class and no restriction.
Key make_key(const DeviceInfo& device, const Problem& problem, const std::string& kernels_hash);

// "gfx90a-w64"
std::string folder_name(const std::string& arch, int wave_size);

// "ax_helm-f64-lx8-", with which the names of all this problem's entries start.
std::string name_prefix(const Key& key);

}  // namespace semtune::core
