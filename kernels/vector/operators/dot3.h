inline void pointwise(double& sum, double x, double y, double z) { sum = fma(x * y, z, sum); }
