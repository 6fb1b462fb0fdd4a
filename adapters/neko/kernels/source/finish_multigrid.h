// This copy's share of the smoother's result and of the correction from the level below. It runs at
// the finer level's nodes.
inline void pointwise(const Node& /*node*/, real& z, Field correction, real weight, real mult) {
  z = fma(weight, z, mult * correction.value);
}
