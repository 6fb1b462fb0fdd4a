template <class Bits>
void pointwise(Bits& z, Bits x, Bits y) {
  z = x ^ y;
}
