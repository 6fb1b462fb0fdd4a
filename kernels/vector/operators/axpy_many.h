inline real add_term(real y, real a, real v) { return fma(a, v, y); }
