// Adds the faces of an extended element to the values two layers in.
inline void pointwise(const Node& node, Output& e, real extended) {
  if (outer_indices(node) == 1) e.direct = extended;
}
