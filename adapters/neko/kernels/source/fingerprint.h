// Every digit of a value shows in its term, and changes do not cancel as they would in a plain sum.
inline double scrambled(double value) {
  int exponent = 0;
  const double shifted = frexp(value, &exponent) * 0x1p26;
  return shifted - floor(shifted) + shifted * 0x1p-26 + exponent * 0x1p-6;
}

template <class... Values>
void pointwise(double& print, Values... values) {
  ((print = 1.25 * print + scrambled(values)), ...);
}
