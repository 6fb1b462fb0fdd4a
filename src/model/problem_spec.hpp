// What a caller says about the problem. A kind of kernel sees this, and none of a run's settings.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "model/basis.hpp"
#include "model/element_size.hpp"
#include "model/keywords.hpp"

namespace semtune::core {

struct Declaration;
struct KernelDescription;
class Numbering;

// Lists the ids of the nodes that other ranks share, in the order of the buffer.
using SharedIds = std::vector<std::int64_t>;

// Holds what the caller has made. The first two take the place of the options of their names.
struct OwnObjects {
  std::shared_ptr<const Declaration> op;
  std::optional<Basis> basis;
  std::optional<Interpolation> interpolation;
  std::shared_ptr<const Numbering> numbering;
  std::optional<SharedIds> shared_nodes;
  std::shared_ptr<const KernelDescription> kernel;  // it takes the place of any operator
};

// Describes a problem, but for its lx. Each member has the name of the option that sets it.
struct ProblemSpec {
  std::string op = "ax_helm";
  Precision precision = Precision::f64;
  PointRule basis = PointRule::gll;
  std::optional<int> lxd;
  std::optional<PointRule> quadrature;
  Switch element_list = Switch::off;
  int cluster = 16;
  std::map<std::string, int> integers;  // the options of kinds that are not the library's
  OwnObjects own;
  std::optional<int> dim;
  Assembly assemble = Assembly::none;
  std::vector<std::filesystem::path> include_path;
  std::map<std::string, std::int64_t> sizes;
  bool keeps_bits = false;  // it follows the option `reproducible`

  [[nodiscard]] ElementSize element_size(int lx) const {
    return {.lx = lx, .dim = dim.value_or(3)};
  }
};

}  // namespace semtune::core
