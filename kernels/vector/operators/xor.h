template <class Bits>
Bits update(Bits /*z*/, Bits x, Bits y) {
  return x ^ y;
}
