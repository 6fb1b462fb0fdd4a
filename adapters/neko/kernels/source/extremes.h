// The largest of the negated values gives the least.
inline void pointwise(double& most1, double& negated1, double& most2, double& negated2, real h1,
                      real h2) {
  most1 = h1;
  negated1 = -h1;
  most2 = h2;
  negated2 = -h2;
}
