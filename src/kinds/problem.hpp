#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "device/kernel.hpp"
#include "kinds/test_data.hpp"
#include "model/parameters.hpp"
#include "model/reals.hpp"
#include "model/signature.hpp"
#include "model/workload.hpp"

namespace semtune::core {

struct Declaration;
struct Knob;
class Numbering;

// Lists the families that run the same problems, in the order of preference that settles ties.
using FamilyGroup = std::shared_ptr<const std::vector<Family>>;

// Gives the named numbers by which a file of seeds tells problems apart.
using Facts = std::map<std::string, int>;

// Lends a problem the means to build and run helper kernels of its own.
struct BuildTools {
  const Device& device;
  // Throws SEMTUNE_COMPILE_FAILED with the compiler's message.
  std::function<Binary(const Source&)> compile;
  // Does work in which a user's kernel, of that name, may fault or hang. Throws if it has before.
  std::function<void(const std::string&, const std::function<void()>&)> watch;
};

// Describes a kernel that moves the same data as a problem and does nothing else. It is launched on
// the problem's arrays, but with a count of its own.
struct Ceiling {
  static constexpr const char* kernel_name = "semtune_ceiling";

  Candidate candidate;
  Signature signature;
  double count_per_element = 1;
  bool is_likely = true;  // to be the fastest; a tuning times only these, and a benchmark all
};

enum class ReferenceSource : std::uint8_t {
  library,
  caller,   // it may be another function in every call
  compiled  // it is built from the operator's source, and so needs a compiler
};

// Describes one operator at one precision and one set of parameters. A kind of kernel derives its
// own problems from this, fills in the values, and provides the functions. Nothing outside that
// kind sees more than this.
class Problem {
 public:
  std::string name;  // the operator's
  Precision precision = Precision::f64;
  Parameters parameters;
  Signature signature;
  std::vector<std::string> plan_array_contents;  // the bytes of each array that the plan owns
  Workload workload;
  // Such a problem is tuned on meshes of the tuner's own, but only the caller's makes a usable
  // plan.
  bool needs_numbering = false;
  std::shared_ptr<const Numbering> numbering;  // the caller's, if all that it needs are set
  std::string without_numbering;               // an array that needs one of its own, and has none

  FamilyGroup families;  // with their knobs and seeds, they span its space

  bool is_users_own = false;
  bool is_raw = false;  // it is a whole kernel of a user's, with a family of its own
  // What a user has declared, as a request file has it: with its includes, and its samples cut.
  std::shared_ptr<const Declaration> declaration;
  ReferenceSource reference_source = ReferenceSource::library;
  // If a user can change what counts as right, this says how. It is part of the key.
  std::string verification_rules;
  // If this is set, it takes the place of the parameters in saying where a known fault counts.
  std::string scope_of_faults;

  // Both go ahead of every candidate's source. The first depends only on the operator, and the
  // second only on the parameters.
  std::string operator_macros;
  std::string parameter_macros;
  // Files that the candidates can include besides those of kernels/, by their paths.
  std::map<std::string, std::string> own_files;

  Problem() = default;
  Problem(const Problem&) = default;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  // This one runs untimed when tuning is off or impossible. Unless the kind says otherwise, it has
  // the defaults of the first family.
  [[nodiscard]] virtual Strategy default_strategy(const Target& target) const;

  [[nodiscard]] virtual Facts facts(const Target& /*target*/) const { return {}; }
  // A search that learns tries no larger value of this knob, since none would gain anything.
  [[nodiscard]] virtual int most_of_use(const Knob& /*knob*/) const {
    return std::numeric_limits<int>::max();
  }

  [[nodiscard]] virtual std::unique_ptr<TestData> make_test_data(const BuildTools& tools) const = 0;

  // A problem that needs a numbering provides these two, for the caller's. The test data is for
  // a part of that mesh, and has one size.
  [[nodiscard]] virtual Binding bind() const { return {}; }
  [[nodiscard]] virtual std::unique_ptr<TestData> make_test_data_on_callers_mesh() const {
    return nullptr;
  }

  // There may be none. Unless the kind says otherwise, they stream through its arrays.
  [[nodiscard]] virtual std::vector<Ceiling> ceilings(const Target& target) const;

  // Throws if a user's source is at fault. It is called before any candidate is built, so that the
  // fault is reported once and in the user's terms.
  virtual void check_source(const BuildTools& /*tools*/) const {}

  // Gives null, unless its kernels take other parameters than the library's one argument.
  [[nodiscard]] virtual std::shared_ptr<LoadedKernel> load(const Device& /*device*/,
                                                           const Binary& /*binary*/,
                                                           const Schedule& /*schedule*/) const {
    return nullptr;
  }
  [[nodiscard]] std::shared_ptr<const Family> own_family() const;

  [[nodiscard]] int lx() const { return parameters.lx(); }
  [[nodiscard]] ElementSize element_size() const { return parameters.element_size(); }
  [[nodiscard]] int real_bytes() const { return core::real_bytes(precision); }

  // "ax_helm f64 lx 8", "dot f32"
  [[nodiscard]] virtual std::string title() const;
  // A profiler shows this, and the prefix keeps it from being a word of the language.
  [[nodiscard]] std::string kernel_name() const { return "semtune_" + name; }

 protected:
  // Appends an array to the signature, with its type and its extent worked out. An element has
  // `points` values of an array per point or node, or by default as many as the workload says.
  void add_array(ArraySpec array, int points = 0);
  // Appends the list of the elements that a call runs on. The caller's other arrays must be there.
  void add_element_list();
};

}  // namespace semtune::core
