inline void pointwise(real& p, real z, double rz, double rz_before) {
  p = next_direction(p, z, rz / rz_before);
}
