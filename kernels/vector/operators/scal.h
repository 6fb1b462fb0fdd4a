inline real update(real x, real a) { return a * x; }
