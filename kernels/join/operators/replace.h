inline real combine(real /*old*/, real value) { return value; }
