// The Schwarz smoother extends an element by one layer, in which `last` is the highest index. This
// gives 0 inside the element, 1 on a face of that layer, and more on its edges and corners.
inline int outer_indices(const Node& node) {
  const auto is_outer = [](int index) { return index == 0 || index == last ? 1 : 0; };
  return is_outer(node.i) + is_outer(node.j) + is_outer(node.k);
}
