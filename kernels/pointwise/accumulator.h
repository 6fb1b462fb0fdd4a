// Combines any number of partial results in a workspace of fixed size, with the same bits whatever
// their order. A sum is kept without rounding, as a fixed-point number that spans all doubles. Its
// digits are integers, and so is the image of a maximum, so integer atomics serve for both.
#pragma once

#include "platform/atomic.h"
#include "pointwise/reductions.h"
#include "with_host/element_layouts.h"

namespace kernel::accumulator {

// NOLINTNEXTLINE(performance-enum-size): it is never stored.
enum : int {
  // A digit stands for 32 bits but has 64, so 2^31 numbers can be added with no carry.
  digit_bits = 32,
  words = accumulator_words,
  digits = words - 2,
  // These two count the infinite terms of either sign. A NaN counts as both.
  infinite_above = digits,
  infinite_below = digits + 1
};

// Lays out the workspace of one reduction. A maximum uses only the first word of each copy.
struct Accumulator {
  uint64 copy[accumulator_copies][words];
};

constexpr uint64 sign_bit = 1ULL << 63;

// Larger numbers get larger images, and a NaN the largest. No number gets 0.
SEMTUNE_INLINE uint64 ordered_image(double value) {
  const auto bits = with_bits_of<uint64>(value);
  if (!(value <= reduction::infinity())) return ~0ULL;
  return bits >= sign_bit ? ~bits : bits | sign_bit;
}

SEMTUNE_INLINE double value_of_image(uint64 image) {
  if (image == 0) return -reduction::infinity();
  return with_bits_of<double>(image >= sign_bit ? image - sign_bit : ~image);
}

// Calls add(word, amount) for the words that this term of a sum changes.
template <class Add>
SEMTUNE_INLINE void for_each_digit(double term, const Add& add) {
  constexpr uint64 hidden_bit = 1ULL << 52;
  const auto bits = with_bits_of<uint64>(term);
  const int exponent = static_cast<int>(bits / hidden_bit % 2048);
  if (exponent == 2047) {
    if (!(term < 0)) add(infinite_above, 1);
    if (!(term > 0)) add(infinite_below, 1);
    return;
  }
  // The term's size is significand·2^(place - 1074).
  const uint64 significand = bits % hidden_bit + (exponent > 0 ? hidden_bit : 0);
  const int place = exponent > 0 ? exponent - 1 : 0;
  const int shift = place % digit_bits;
  const uint64 upper = significand >> (digit_bits - shift);
  const uint64 parts[] = {static_cast<unsigned>(significand << shift), static_cast<unsigned>(upper),
                          upper >> digit_bits};
  SEMTUNE_UNROLL
  for (int n = 0; n < 3; ++n) add(place / digit_bits + n, bits >= sign_bit ? -parts[n] : parts[n]);
}

SEMTUNE_INLINE Accumulator& of_reduction(void* workspace, int n) {
  return static_cast<Accumulator*>(workspace)[n];
}

// Adds a partial result of reduction n. Any `caller` will do, but neighbours should differ.
SEMTUNE_INLINE void add(void* workspace, int n, unsigned caller, double partial) {
  uint64* const copy = of_reduction(workspace, n).copy[caller % accumulator_copies];
  if (reduction::is_sum(n)) {
    for_each_digit(partial, [&](int word, uint64 amount) { atomic_add(copy[word], amount); });
  } else {
    atomic_max(copy[0], ordered_image(partial));
  }
}

// Gives what one word contributes to the result, and clears it for the next call.
SEMTUNE_INLINE double take_word(void* workspace, int n, int word) {
  uint64 sum = 0;
  uint64 largest = 0;
  SEMTUNE_UNROLL
  for (const auto& copy : of_reduction(workspace, n).copy) {
    sum += copy[word];
    largest = copy[word] > largest ? copy[word] : largest;
  }
  SEMTUNE_UNROLL
  for (auto& copy : of_reduction(workspace, n).copy) copy[word] = 0;

  if (!reduction::is_sum(n)) return value_of_image(largest);
  if (sum == 0) return 0;
  if (word >= digits)
    return word == infinite_above ? reduction::infinity() : -reduction::infinity();
  // The digit's unit is applied in two halves, since the lowest ones are subnormal.
  const auto half = with_bits_of<double>(uint64(1023 + (digit_bits * word - 1074) / 2) << 52);
  return static_cast<double>(static_cast<int64>(sum)) * half * half;
}

// Combines the words' contributions, the smallest first.
template <class Contribution>
SEMTUNE_INLINE double total(int n, const Contribution& contribution) {
  double result = contribution(0);
  if (!reduction::is_sum(n)) return result;
  for (int word = 1; word < words; ++word) result += contribution(word);
  return result;
}

}  // namespace kernel::accumulator
