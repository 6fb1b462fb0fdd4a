// kernel_units FOLDER writes translation units through which clang-tidy reaches every kernel file:
// the definitions of a real candidate, then the files themselves.
#include <iostream>

#include "cache/files.hpp"
#include "sem/operators.hpp"
#include "space/candidates.hpp"
#include "space/source.hpp"

namespace {

using namespace semtune::core;

void write_unit(const std::filesystem::path& parent, const Problem& problem, const Target& target,
                const Candidate& candidate, const std::string& kernel_folder = "families") {
  const std::string& family = candidate.strategy.family;
  const auto folder = parent / join({target.arch, problem.op.name, family}, "-");
  write_whole(folder / "operator.h",
              "#pragma once\nnamespace kernel::op {\n" + problem.op.source + "}\n");
  write_whole(
      folder / "unit.cpp",
      fmt::format("{}{}#include \"{}/{}.h\"\n",
                  candidate.source.substr(0, candidate.source.find("#line")),
                  target.is_gpu() ? "#include \"device.hpp\"\n" : "", kernel_folder, family));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::filesystem::path parent = Words(argv, argv + argc).at(1);
  for (const Target& target : {target_named("x86-64-v3"), target_named("gfx90a")}) {
    for (const Operator& op : built_in_operators()) {
      const Problem problem = make_problem(op.kind == Kind::element ? 4 : 0, {.op = op.name});
      write_unit(parent, problem, target,
                 make_candidate(problem, target, default_strategy(problem, target)));
    }
    const Problem problem = make_problem(4, {.op = "ax_helm_mass"});
    for (const Strategy& strategy : strategies_for(problem, target, Effort::quick)) {
      write_unit(parent, problem, target, make_candidate(problem, target, strategy));
    }
    if (target.is_gpu()) {
      const Problem fluxless = make_problem(4, {.op = "opgrad"});
      write_unit(parent, fluxless, target, make_candidate(fluxless, target, make_strategy("flat")));
    }
    write_unit(parent, problem, target,
               {.strategy = {"declaration"}, .source = assemble_declaration_check(problem, target)},
               "checks");
    write_unit(parent, problem, target, plain_candidate(problem, target));
    write_unit(parent, problem, target, ceiling_candidates(problem, target).front());
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
