// The field's values at the points.
inline void pointwise(const Node& /*node*/, Output& v, Field u) { v.direct = u.value; }
