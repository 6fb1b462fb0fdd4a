// This element's share of the curl's mean over a node, weighted by mass. Every copy of a node has
// the same inverse mass, so it can be applied before the shares are added.
template <class... Given>
void pointwise(const Node& node, Output& cx, Output& cy, Output& cz, Field u, Field v, Field w,
               real inverse_mass, Given... geometry) {
  const Vector curl = geometry_at(node, geometry...).curl(u, v, w);
  const real share = node.w3 * inverse_mass;
  cx.direct = share * curl.x;
  cy.direct = share * curl.y;
  cz.direct = share * curl.z;
}
