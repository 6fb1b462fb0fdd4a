inline void pointwise(double& sum, double x) { sum = fma(x, x, sum); }
