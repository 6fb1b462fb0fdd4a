inline real identity() { return -real(0); }
inline real combine(real a, real b) { return a + b; }
