inline real combine(real a, real b) { return a * b; }
