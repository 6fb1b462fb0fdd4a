inline void pointwise(double& sum, double x) { sum += fabs(x); }
