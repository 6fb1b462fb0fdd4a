// A point's share of u times the operator's result. If u has one value at each node, the shares add
// up to the inner product that conjugate gradients needs, before any node is joined.
inline double energy(const Field& u, const Output& w) {
  return fma(u.value, w.direct, dot(u.r, u.s, u.t, w.r, w.s, w.t));
}
