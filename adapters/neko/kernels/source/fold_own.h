// Keeps the inside of an extended element, and takes its faces from the values two layers in.
inline void pointwise(const Node& node, Output& e, real extended) {
  const int outer = outer_indices(node);
  if (outer == 0) e.direct = extended;
  if (outer == 1) e.direct = -extended;
}
