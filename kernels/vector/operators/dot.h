inline void pointwise(double& sum, double x, double y) { sum = fma(x, y, sum); }
