inline double accumulate(double sum, double x) { return fma(x, x, sum); }
