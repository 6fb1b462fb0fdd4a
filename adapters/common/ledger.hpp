// Decides for each call whether semtune or the solver serves it, and keeps the record of that.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string_view>

#include "common/check.hpp"

namespace semtune::adapter {

// Names a piece of the solver's work at one size. The sizes that it does not have are 0.
struct Work {
  std::string_view name;
  int lx = 0;
  int to_lx = 0;

  [[nodiscard]] std::string title() const;
  auto operator<=>(const Work&) const = default;
};

// Describes how semtune would serve one call.
struct Service {
  Work work;
  void* stream;
  std::function<Touched()> touched;
  std::function<void()> run;
  bool solver_can_run = true;           // if not, there is nothing to compare with
  LargestOverRanks largest_over_ranks;  // it is set if every rank makes this call
};

// Says what the caller of Ledger::serve has to do next. Fortran knows these numbers.
enum class Next : std::uint8_t {
  nothing = 0,
  solvers_own_and_ask_again = 1,
  solvers_own = 2,
};

// Names the solver in messages, and says how many calls to check unless its variable does.
struct SolverNames {
  std::string_view solver;
  const char* check_variable;
  int checks_by_default = 2;
};

// Compares the first calls of each piece of work with the solver's own, and gives back what
// differs. Several threads may use it, each on work of its own.
class Ledger {
 public:
  // Throws if the variable has a bad value.
  Ledger(SolverNames names, Device device, Precision precision, Options options);

  Next serve(const Service& service);

  void leave_to_solver(std::string_view name, std::string_view reason);

  // Whether the next call of this work will be compared.
  [[nodiscard]] bool will_check(const Work& work);

  // Work that treats each element apart, and overwrites no input, may compare only its first
  // elements. That keeps a large run's start short, unless the variable asks for checks.
  [[nodiscard]] std::int64_t elements_to_compare(std::int64_t elements) const;

  // Prints a line for each piece of work, at the level `info` or if the variable asks for checks.
  void report();

 private:
  // Holds the record of one piece of work.
  struct Calls {
    std::int64_t served = 0;
    std::int64_t checked = 0;
    std::int64_t shown_right = 0;
    bool has_differed = false;
    double largest_difference = 0;
    std::optional<Check> check;  // the one that is under way
  };

  Calls& calls_of(const Work& work);
  [[nodiscard]] bool needs_check(const Calls& calls) const;
  void judge(const Service& service, const Check& check, Calls& calls) const;

  std::string_view solver_;
  Device device_;
  Precision precision_;
  Options options_;
  std::optional<int> asked_checks_;
  int checks_;
  std::mutex mutex_;
  std::map<Work, Calls> served_;
  std::map<std::string, std::int64_t> left_;
};

}  // namespace semtune::adapter
