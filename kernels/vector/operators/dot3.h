inline double accumulate(double sum, double x, double y, double z) { return fma(x * y, z, sum); }
