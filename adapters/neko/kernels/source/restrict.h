// It runs at the finer level's nodes, and the transposed interpolation takes it to the coarser.
inline void pointwise(const Node& /*node*/, Output& coarse, real fine, real mult) {
  coarse.direct = fine * mult;
}
