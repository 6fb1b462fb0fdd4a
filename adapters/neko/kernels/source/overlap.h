// A face holds the sum of both elements' values from two layers in, and this leaves the
// neighbour's. The derivative matrix fetches the element's own: negated at the first index, and not
// at the last.
inline void pointwise(const Node& node, Output& extended, Field u) {
  const auto own = [](int index, real fetched) { return index == 0 ? -fetched : fetched; };
  const real neighbours = u.value - own(node.i, u.r) - own(node.j, u.s) - own(node.k, u.t);
  extended.direct = outer_indices(node) > 1 ? 0 : neighbours;
}
