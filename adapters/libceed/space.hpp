// Says where the values of an element restriction lie in its vectors.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "libceed/api.hpp"

namespace semtune::ceed {

// Describes one restriction in semtune's terms.
struct Space {
  // Throws Unsuited unless strides describe it, with or without a numbering.
  Space(CeedElemRestriction restriction, int lx, int dim);

  [[nodiscard]] Storage storage() const;

  int components;
  int places;  // the nodes or points of an element
  std::int64_t length;
  std::int64_t first = 0;  // the position of its first value
  Strides strides{};
  std::optional<Layout> layout;  // it is set only if the values fill the vector
  std::optional<Numbering> numbering;
  // The position, from `first`, of the first component at each place of the first elements. They
  // repeat if there are few.
  std::vector<std::int64_t> sampled;

 private:
  void read_strides(CeedElemRestriction restriction, std::int64_t elements);
  void number_nodes(std::span<const CeedInt> offsets, int lx, int dim);
};

// Lets the operators of a restriction share its numbering, for as long as one of them lives.
class Spaces {
 public:
  std::shared_ptr<const Space> of(CeedElemRestriction restriction, int lx, int dim);

 private:
  std::map<std::pair<CeedElemRestriction, int>, std::weak_ptr<const Space>> known_;
};

}  // namespace semtune::ceed
