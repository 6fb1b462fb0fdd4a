inline real identity() { return 1; }
inline real combine(real a, real b) { return a * b; }
