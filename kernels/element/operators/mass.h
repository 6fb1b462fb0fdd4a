// The mass matrix.
inline void pointwise(const Node& /*node*/, Output& w, Field u, real b) { w.direct = b * u.value; }
