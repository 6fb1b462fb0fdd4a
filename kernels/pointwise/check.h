// What the checks of a user's function against its declaration share. Those kernels are never run.
// Each finding is a string that stays in the binary only if the compiler could not rule the finding
// out, and src/kinds/pointwise/findings.cpp looks for those strings.
#pragma once

#include "pointwise/inputs.h"
#include "pointwise/reductions.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the finding is pasted into a string.
#define SEMTUNE_REPORT(finding) *findings = "semtune-finding:" finding ";"
// This is a number whose finding stays only if an output may depend on it.
#define SEMTUNE_MARK(finding) \
  static_cast<real>(reinterpret_cast<int64>("semtune-finding:" finding ";"))
#define SEMTUNE_CHECK_INPUT(n)                                                                \
  if (constexpr bool loses = narrows<CallWithInput, n>(); loses) SEMTUNE_REPORT("narrow" #n); \
  if (constexpr bool differs = has_other_size<CallWithInput, n>(); differs)                   \
    SEMTUNE_REPORT("size" #n);
#define SEMTUNE_MARK_TABLE(n) \
  if (Input == n) return is_outermost ? SEMTUNE_MARK("anywhere" #n) : SEMTUNE_MARK("beyond" #n);
// NOLINTEND(bugprone-macro-parentheses)

namespace kernel::check {

template <class T>
constexpr T&& value_of();

// Says whether the user's function can be called with these types.
template <class Void, class... Types>
struct Accepts {
  static constexpr bool value = false;
};
template <class... Types>
struct Accepts<decltype(void(op::pointwise(value_of<Types>()...))), Types...> {
  static constexpr bool value = true;
};

template <int Input>
using InputType = decltype(value_of<BoundInput<Input>>().argument(real{}));

// No number can be made of this, and it cannot be copied.
struct Unique {
  Unique(const Unique&) = delete;
};

// This binds only to a forwarding reference. A volatile struct will do, but a volatile number can
// be copied.
template <class T>
using OnlyForwarded = typename Choice<(sizeof(T) > sizeof(double)), volatile T&, Unique&>::Type;

// The function is tried with a reference to each output, and then with these in the place of one.
enum class Passed : unsigned char { reference, temporary, only_forwarded };

template <class T, Passed How>
using PassedAs =
    typename Choice<How == Passed::temporary, T,
                    typename Choice<How == Passed::reference, T&, OnlyForwarded<T>>::Type>::Type;

// A parameter that takes a temporary is a copy or a constant, unless it is a forwarding reference.
// `Call` says whether the function accepts its arguments.
template <template <int, Passed> class Call, int Output>
constexpr bool takes_copy() {
  if constexpr (array_specs[Output].length == 0 && Call<Output, Passed::temporary>::value) {
    return !Call<Output, Passed::only_forwarded>::value;
  }
  return false;
}

// Says whether a type of number keeps the digits of a real. It has no value for any other type.
template <class T>
struct Keeps {};
template <class T>
struct Keeps<const T> : Keeps<T> {};
#define SEMTUNE_KEEPS(type, answer) \
  template <>                       \
  struct Keeps<type> : Index<(answer) ? 1 : 0> {};
// clang-format off
SEMTUNE_KEEPS(double, true) SEMTUNE_KEEPS(float, sizeof(real) == 4) SEMTUNE_KEEPS(bool, false)
SEMTUNE_KEEPS(char, false) SEMTUNE_KEEPS(signed char, false) SEMTUNE_KEEPS(unsigned char, false)
SEMTUNE_KEEPS(short, false) SEMTUNE_KEEPS(unsigned short, false) SEMTUNE_KEEPS(int, false)
SEMTUNE_KEEPS(unsigned, false) SEMTUNE_KEEPS(long, false) SEMTUNE_KEEPS(unsigned long, false)
SEMTUNE_KEEPS(int64, false) SEMTUNE_KEEPS(uint64, false)

// This converts only to the types that keep the digits, or only to those that do not.
template <int Kept>
struct Number {
  // clang-format on
  template <class T, class = decltype(value_of<Index<Keeps<T>::value>>() = Index<Kept>{})>
  SEMTUNE_INLINE operator T() const {
    return T{};
  }
};

// `Call` says whether the function accepts this type in the place of one input.
template <template <int, class> class Call, int Input>
constexpr bool narrows() {
  if constexpr (Call<Input, Number<0>>::value) return !Call<Input, Number<1>>::value;
  return false;
}

// This converts only to the structs of one size.
template <int Bytes>
struct StructOfSize {
  template <class T, class = int T::*,
            class = decltype(value_of<Index<sizeof(T)>>() = Index<Bytes>{})>
  SEMTUNE_INLINE operator T&&() const;
};

template <template <int, class> class Call, int Input>
constexpr bool has_other_size() {
  if constexpr (is_struct(Input)) return !Call<Input, StructOfSize<values_of(Input)>>::value;
  return false;
}

// Gives the function a table between marks. An index that the compiler cannot work out keeps them
// all, even the outermost, and then they say nothing.
template <int Input>
class WatchedTable {
 public:
  SEMTUNE_INLINE explicit WatchedTable(const Arguments& arguments) {
    for_each_index(Count<0, before + size + after>{}, [&](auto index) {
      constexpr int n = decltype(index)::value - before;
      values_[before + n] = n >= 0 && n < size ? arguments.input(Input)[n]
                                               : mark(n == -before || n == size + after - 1);
    });
  }

  [[nodiscard]] SEMTUNE_INLINE const real* argument() const { return values_ + before; }

 private:
  static constexpr int size = values_of(Input);
  static constexpr int before = 5;
  static constexpr int after = 65;

  static SEMTUNE_INLINE real mark(bool is_outermost) {
    SEMTUNE_EACH_INPUT(SEMTUNE_MARK_TABLE)
    return 0;
  }

  real values_[before + size + after];
};

// Gives the function any other input, with a value that the compiler does not know.
template <int Input>
class UnknownInput {
 public:
  SEMTUNE_INLINE explicit UnknownInput(const Arguments& arguments)
      : bound_(arguments, 0), at_point_(arguments.input(Input).as()) {}

  [[nodiscard]] SEMTUNE_INLINE decltype(auto) argument() const {
    return bound_.argument(*at_point_);
  }

 private:
  BoundInput<Input> bound_;
  const real* at_point_;
};

// A long table is not likely to be read with constant indices.
template <int Input, bool Watched = true>
using WatchedInput = typename Choice<Watched && is_table(Input) && values_of(Input) <= 64,
                                     WatchedTable<Input>, UnknownInput<Input>>::Type;

// Keeps the compiler from dropping a result, and the marks in it.
SEMTUNE_INLINE void keep(const Arguments& arguments, double value) {
  *arguments.output(0).as<volatile double>() = value;
}

// Says whether the function may have given this reduction a term.
template <int Output>
SEMTUNE_INLINE bool has_term(const Arguments& arguments, const reduction::PointTerms& terms) {
  constexpr int n = reduction::number_of(Output);
  keep(arguments, terms.of[n]);
  return terms.of[n] != reduction::signed_for(n, reduction::identity(n));
}

SEMTUNE_INLINE const char* volatile* findings_in(const Arguments& arguments) {
  return arguments.output(0).as<const char*>();
}

}  // namespace kernel::check
