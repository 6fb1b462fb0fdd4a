#include "kinds/registry.hpp"

#include <algorithm>

#include "kinds/element/kind.hpp"
#include "kinds/face/kind.hpp"
#include "kinds/fdm/kind.hpp"
#include "kinds/includes.hpp"
#include "kinds/join/kind.hpp"
#include "kinds/numbering/numbering.hpp"
#include "kinds/raw/problem.hpp"
#include "kinds/vector/kind.hpp"
#include "support/never_destroyed.hpp"
#include "support/process_lock.hpp"

namespace semtune::core {
namespace {

// Holds what the kinds provide. Adding to a deque leaves references to its items valid.
struct Registry {
  std::deque<Operator> operators;
  std::deque<FamilyGroup> groups;
  std::deque<const Family*> families;
  std::deque<Option> options;
  std::set<std::string> kernel_names;  // ProcessLock guards these

  Registry() {
    for (Kind (*const make)() : {element_kind, fdm_kind, vector_kind, join_kind, face_kind})
      add(make());
  }

  // A process's first hit waits for this, so nothing is copied.
  void add(Kind kind) {
    std::ranges::move(kind.operators, std::back_inserter(operators));
    for (std::vector<Family>& group : kind.groups) {
      groups.push_back(std::make_shared<const std::vector<Family>>(std::move(group)));
      for (const Family& family : *groups.back()) families.push_back(&family);
    }
    std::ranges::move(kind.options, std::back_inserter(options));
  }
};

Registry& registry() {
  static auto& instance = *never_destroyed<Registry>();
  return instance;
}

}  // namespace

void add_kind(const Kind& kind) { registry().add(kind); }

void add_kernel_name(std::string_view name) {
  Registry& known = registry();
  const ProcessLock lock;
  known.kernel_names.insert(keyword_of(name));
}

bool is_kernel_name(std::string_view name) {
  const Registry& known = registry();
  const ProcessLock lock;
  return known.kernel_names.contains(keyword_of(name));
}

const std::deque<Operator>& built_in_operators() { return registry().operators; }
const std::deque<const Family*>& families() { return registry().families; }
const std::deque<Option>& kind_options() { return registry().options; }

const Operator& operator_named(std::string_view name) {
  const auto found = std::ranges::find(built_in_operators(), keyword_of(name), &Operator::name);
  if (found == built_in_operators().end()) {
    fail(SEMTUNE_BAD_ARGUMENT, "unknown operator '{}': the operators are {}", name,
         join(names_of(built_in_operators())));
  }
  return *found;
}

const Family& family_named(std::string_view name) {
  const auto found = std::ranges::find(families(), name, &Family::name);
  if (found != families().end()) return **found;
  Words names;
  for (const Family* family : families()) {
    if (!family->is_wildcard()) names.push_back(family->name);
  }
  fail(SEMTUNE_BAD_PIN,
       "unknown family '{0}': the families are {1}; for a kernel of your own that the program "
       "makes later, write {0}:{0}",
       name, join(names));
}

FamilyGroup group_of(std::string_view family) {
  const std::string& name = family_named(family).name;
  return *std::ranges::find_if(registry().groups, [&](const FamilyGroup& group) {
    return std::ranges::count(*group, name, &Family::name) > 0;
  });
}

std::shared_ptr<const Problem> make_problem(int lx, const ProblemSpec& given) {
  ProblemSpec spec = given;
  OwnObjects& own = spec.own;
  if (own.kernel) {
    if (lx != 0)
      fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but must be 0 for the kernel {}", lx, own.kernel->name);
    return std::make_shared<const RawProblem>(spec);
  }
  if (own.op && own.op->own) {
    Declaration whole = *own.op;
    whole.source = expand_includes(whole.name, whole.source, {}, spec.include_path);
    own.op = std::make_shared<const Declaration>(std::move(whole));
  }
  const Operator op = !own.op             ? operator_named(spec.op)
                      : own.op->is_vector ? as_vector_operator(*own.op)
                                          : as_element_operator(*own.op);
  if (own.numbering && op.takes_numbering && lx == 0) lx = own.numbering->lx();
  const SharedNumbering any =
      own.numbering || !own.op ? own.numbering : own.op->any_own_numbering();
  if (any && !spec.dim) spec.dim = any->element_size().dim;
  if (op.takes_lx) {
    check_lx(lx);
  } else if (lx != 0) {
    fail(SEMTUNE_BAD_ARGUMENT, "lx is {}, but must be 0 for the vector kernel {}", lx, op.name);
  }
  if (spec.dim.value_or(3) < 3 && op.takes_lx && !op.serves_any_dim) {
    fail(SEMTUNE_BAD_ARGUMENT, "dim is {}, but {} is for hexahedra; write an operator of your own",
         spec.dim.value_or(3), op.name);
  }
  if (spec.assemble != Assembly::none && (!own.op || own.op->is_vector)) {
    fail(SEMTUNE_BAD_ARGUMENT,
         "assemble is {}, which needs an element operator of your own, and {} is none",
         name_of(spec.assemble), op.name);
  }
  return op.make_problem(lx, spec);
}

Strategy make_strategy(std::string_view family, const std::map<std::string, int>& knobs) {
  return with_defaults({.family = std::string(family), .knobs = knobs});
}

Strategy make_strategy(const Problem& problem, const Family& family) {
  return with_defaults({.family = family.name, .own_family = problem.own_family()});
}

Strategy with_defaults(Strategy strategy) {
  for (const Knob& knob : family_of(strategy).knobs)
    strategy.knobs.try_emplace(knob.name, knob.default_value);
  return strategy;
}

}  // namespace semtune::core
