// Its interpolation is the transposed one, so that the way back to the nodes leads up a level.
inline void pointwise(const Node& /*node*/, Output& fine, real coarse) { fine.direct = coarse; }
