// kernel_units FOLDER CASE REQUESTS... writes translation units through which clang-tidy reaches
// every kernel file: the definitions of a real candidate, then the files themselves. The requests
// bring operators with reductions or components, and the case file those for Neko.
#include <iostream>

#include "api/boundary.hpp"
#include "cache/files.hpp"
#include "kinds/element/problem.hpp"
#include "kinds/pointwise/findings.hpp"
#include "kinds/pointwise/plain_kernel.hpp"
#include "neko/case_file/neko_case.hpp"
#include "neko/kernels/source_files.hpp"
#include "request_file/request_file.hpp"
#include "space/searcher.hpp"
#include "support/file.hpp"

namespace {

using namespace semtune::core;
namespace neko = semtune::neko;

// The source's first #line names its main file.
std::filesystem::path write_unit(const std::filesystem::path& parent, const Problem& problem,
                                 const Target& target, const Source& source) {
  const std::size_t code = source.find("#line");
  const std::filesystem::path file = split(source.substr(code), '"').at(1);
  const auto folder =
      parent / join({target.arch, problem.name, std::to_string(problem.lx()), file.stem()}, "-");
  for (const auto& [name, text] : problem.own_files)
    write_whole(folder / name, "#pragma once\n" + text);
  write_whole(folder / "unit.cpp",
              fmt::format("{}{}#include \"{}\"\n", source.substr(0, code),
                          target.is_gpu() ? "#include \"device.hpp\"\n" : "", file.string()));
  return folder;
}

// The adapter pastes its files into an operator's source. Findings are shown only in the files
// themselves, so this includes them instead.
void write_neko_unit(const std::filesystem::path& parent, const neko::Kernel& kernel,
                     const Target& target) {
  const neko::Request request = neko::request_for(kernel, {});
  const auto problem =
      make_problem(request.lx, options_of(request.options.get()).resolve().problem);
  const Candidate candidate = Space(*problem, target).candidate(problem->default_strategy(target));
  std::string text = "#pragma once\n" + problem->own_files.at("operator.h");
  for (const std::string& file : split(kernel.op->own.files, ' ')) {
    const std::string_view pasted = neko::source_file(file);
    text.replace(text.find(pasted), pasted.size(),
                 fmt::format("#include \"neko/kernels/source/{}\"\n", file));
  }
  write_whole(write_unit(parent, *problem, target, candidate.source) / "operator.h", text);
}

// The back end for libCEED has one file that each QFunction's source starts with.
void write_libceed_unit(const std::filesystem::path& parent, const Target& target) {
  const auto problem = make_problem(5, {.op = "mass"});
  const Candidate candidate = Space(*problem, target).candidate(problem->default_strategy(target));
  write_whole(write_unit(parent, *problem, target, candidate.source) / "operator.h",
              "#pragma once\n#include \"platform/more_math.h\"\n" +
                  problem->own_files.at("operator.h") +
                  "namespace kernel::op {\n#include \"libceed/source/semtune_qfunction.h\"\n}\n");
}

void write_units_of(const std::filesystem::path& parent, const RequestFile& request,
                    const Target& target) {
  const auto own = make_problem(request.lx, request.options.resolve().problem);
  const auto& declared = dynamic_cast<const PointwiseProblem&>(*own);
  const Space space(declared, target);
  write_unit(parent, declared, target, space.candidate(space.untimed_strategy()).source);
  if (!declared.op.own) return;  // A diagonal is checked as its operator is.
  write_unit(parent, declared, target, declaration_check_source(declared, target));
  write_unit(parent, declared, target, plain_source(declared, target));
}

}  // namespace

int main(int argc, char** argv) try {
  const Words arguments(argv, argv + argc);
  const std::filesystem::path parent = arguments.at(1);
  std::vector<RequestFile> requests;
  for (const std::string& folder : std::span(arguments).subspan(3))
    std::ranges::move(read_requests(folder), std::back_inserter(requests));
  write_whole(parent / "raw/unit.cpp", "#include \"own_kernels.hpp\"\n#include \"raw/before.h\"\n");
  for (const Target& target : {target_named("x86-64-v3"), target_named("gfx90a")}) {
    const auto write_candidate = [&](const Problem& problem, const Strategy& strategy) {
      write_unit(parent, problem, target, Space(problem, target).candidate(strategy).source);
    };
    for (const Operator& op : built_in_operators()) {
      const auto problem = make_problem(op.takes_lx ? 4 : 0, {.op = op.name});
      write_candidate(*problem, problem->default_strategy(target));
    }
    if (target.is_gpu()) {
      write_candidate(*make_problem(4, {.op = "opgrad"}), make_strategy("flat"));
      write_candidate(*make_problem(2, {.op = "ax_helm", .lxd = 2}), make_strategy("corners"));
    }
    const auto dealiased = make_problem(2, {.op = "advect_scalar", .lxd = 3});
    for (const Strategy& strategy : seeded_strategies({*dealiased, target}, Effort::quick))
      write_candidate(*dealiased, strategy);
    const auto made = make_problem(4, {.op = "ax_helm_mass"});
    const auto& problem = dynamic_cast<const ElementProblem&>(*made);
    for (const Strategy& strategy : seeded_strategies({problem, target}, Effort::quick))
      write_candidate(problem, strategy);
    for (const Source& source :
         {declaration_check_source(problem, target), plain_source(problem, target),
          problem.ceilings(target).front().candidate.source}) {
      write_unit(parent, problem, target, source);
    }
    const std::string case_text = read_text(arguments.at(2), neko::max_case_bytes);
    for (const neko::Kernel& kernel : neko::kernels_of_case(case_text, {})) {
      if (!target.is_gpu() && !kernel.op->own.files.empty())
        write_neko_unit(parent, kernel, target);
    }
    write_libceed_unit(parent, target);
    for (const RequestFile& request : requests) write_units_of(parent, request, target);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
