inline void pointwise(real& p1, real& p2, real& p3, real z1, real z2, real z3, double rz1,
                      double rz2, double rz3, double rz_before1, double rz_before2,
                      double rz_before3) {
  p1 = next_direction(p1, z1, rz1 / rz_before1);
  p2 = next_direction(p2, z2, rz2 / rz_before2);
  p3 = next_direction(p3, z3, rz3 / rz_before3);
}
