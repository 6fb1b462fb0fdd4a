inline double accumulate(double sum, double x) { return sum + fabs(x); }
