// Extrapolates the explicit terms, moves their history on by one step, and adds the earlier
// velocities' part of the time derivative. The factors e and b include the density.
inline void pointwise(real& f1, real& f2, real& f3, real& last1, real& last2, real& last3,
                      real& before1, real& before2, real& before3, real u1, real u2, real u3,
                      real lag1, real lag2, real lag3, real older1, real older2, real older3,
                      real mass, double e1, double e2, double e3, double b1, double b2, double b3) {
  const auto weighted = [](real x, real y, real z, double of_x, double of_y, double of_z) {
    return fma(static_cast<real>(of_x), x,
               fma(static_cast<real>(of_y), y, static_cast<real>(of_z) * z));
  };
  const auto advance = [&](real& f, real& last, real& before, real u, real lag, real older) {
    const real extrapolated = weighted(f, last, before, e1, e2, e3);
    before = last;
    last = f;
    f = fma(mass, weighted(u, lag, older, b1, b2, b3), extrapolated);
  };
  advance(f1, last1, before1, u1, lag1, older1);
  advance(f2, last2, before2, u2, lag2, older2);
  advance(f3, last3, before3, u3, lag3, older3);
}
