inline void pointwise(real& p1, real& p2, real& p3, real r1, real r2, real r3,
                      real inverse_diagonal, double rz1, double rz2, double rz3, double rz_before1,
                      double rz_before2, double rz_before3) {
  p1 = next_direction(p1, inverse_diagonal * r1, rz1 / rz_before1);
  p2 = next_direction(p2, inverse_diagonal * r2, rz2 / rz_before2);
  p3 = next_direction(p3, inverse_diagonal * r3, rz3 / rz_before3);
}
