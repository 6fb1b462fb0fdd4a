// The weight is zero where a boundary condition holds.
inline void pointwise(real& z, real r, real inverse_diagonal, real weight) {
  z = weight != 0 ? inverse_diagonal * r : 0;
}
