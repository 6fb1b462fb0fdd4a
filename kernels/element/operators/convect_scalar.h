// The derivative along a velocity that is given in r, s and t.
inline void pointwise(const Node& /*node*/, Output& du, Field u, real cr, real cs, real ct) {
  du.direct = dot(cr, cs, ct, u.r, u.s, u.t);
}
