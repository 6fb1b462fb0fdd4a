// The families bring values at the points back to the nodes, so nothing is left to do here.
inline void pointwise(const Node& /*node*/, Output& u, real v) { u.direct = v; }
