// This copy's share of the smoother's result and of the correction from the level below. It runs at
// the finer level's nodes.
inline void pointwise(const Node& /*node*/, real& z, Field correction, real smoothed, real weight,
                      real mult) {
  z = fma(weight, smoothed, mult * correction.value);
}
