inline double accumulate(double sum, double x, double y) { return fma(x, y, sum); }
