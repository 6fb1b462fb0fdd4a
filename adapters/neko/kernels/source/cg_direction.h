inline void pointwise(real& p, real r, real inverse_diagonal, double rz, double rz_before) {
  p = next_direction(p, inverse_diagonal * r, rz / rz_before);
}
