// kernel_units FOLDER REQUESTS CASE writes translation units through which clang-tidy reaches every
// kernel file: the definitions of a real candidate, then the files themselves. The requests bring
// operators with reductions, and the case file those for Neko.
#include <iostream>

#include "cache/files.hpp"
#include "case_file/neko_case.hpp"
#include "kinds/element/problem.hpp"
#include "kinds/pointwise/findings.hpp"
#include "kinds/pointwise/plain_kernel.hpp"
#include "request_file/request_file.hpp"
#include "space/candidates.hpp"
#include "support/file.hpp"

namespace {

using namespace semtune::core;

// The source's first #line names its main file.
void write_unit(const std::filesystem::path& parent, const Problem& problem, const Target& target,
                const Source& source) {
  const std::size_t code = source.find("#line");
  const std::filesystem::path file = split(source.substr(code), '"').at(1);
  const auto folder =
      parent / join({target.arch, problem.name, std::to_string(problem.lx()), file.stem()}, "-");
  write_whole(folder / "operator.h", "#pragma once\n" + problem.own_files.at("operator.h"));
  write_whole(folder / "unit.cpp",
              fmt::format("{}{}#include \"{}\"\n", source.substr(0, code),
                          target.is_gpu() ? "#include \"device.hpp\"\n" : "", file.string()));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::filesystem::path parent = Words(argv, argv + argc).at(1);
  for (const Target& target : {target_named("x86-64-v3"), target_named("gfx90a")}) {
    const auto write_candidate = [&](const Problem& problem, const Strategy& strategy) {
      write_unit(parent, problem, target, make_candidate(problem, target, strategy).source);
    };
    for (const Operator& op : built_in_operators()) {
      const auto problem = make_problem(op.takes_lx ? 4 : 0, {.op = op.name});
      write_candidate(*problem, problem->default_strategy(target));
    }
    if (target.is_gpu()) write_candidate(*make_problem(4, {.op = "opgrad"}), make_strategy("flat"));
    const auto dealiased = make_problem(2, {.op = "advect_scalar", .kind_options = {{"lxd", "3"}}});
    for (const Strategy& strategy : strategies_for(*dealiased, target, Effort::quick))
      write_candidate(*dealiased, strategy);
    const auto made = make_problem(4, {.op = "ax_helm_mass"});
    const auto& problem = dynamic_cast<const ElementProblem&>(*made);
    for (const Strategy& strategy : strategies_for(problem, target, Effort::quick))
      write_candidate(problem, strategy);
    for (const Source& source :
         {declaration_check_source(problem, target), plain_source(problem, target),
          problem.ceilings(target).front().candidate.source}) {
      write_unit(parent, problem, target, source);
    }
    for (const NekoKernel& kernel :
         problems_of_case(open_to_read(Words(argv, argv + argc).at(3)).read(max_case_bytes))) {
      if (target.is_gpu() || !kernel.op.starts_with("neko_")) continue;
      const NekoRequest request = request_for(kernel, {});
      const auto own = make_problem(request.lx, request.settings);
      write_candidate(*own, own->default_strategy(target));
    }
    for (const RequestFile& request : read_requests(Words(argv, argv + argc).at(2))) {
      const auto own = make_problem(request.lx, request.options.resolve());
      const auto& declared = dynamic_cast<const PointwiseProblem&>(*own);
      write_candidate(declared, declared.default_strategy(target));
      write_unit(parent, declared, target, declaration_check_source(declared, target));
      write_unit(parent, declared, target, plain_source(declared, target));
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
