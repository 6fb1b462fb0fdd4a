inline double factor(double x, double weight) { return x * weight; }
inline double add_term(double sum, double weighted_x, double v) { return fma(weighted_x, v, sum); }
