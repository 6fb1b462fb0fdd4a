#include <algorithm>

#include "cli/commands.hpp"
#include "jit/instructions.hpp"
#include "tuner/compile_ahead.hpp"

namespace semtune::cli {
namespace {

using namespace core;

Json row_of(const Problem& problem, const Target& target, const CompiledAhead& result) {
  const BuildResult& built = result.built;
  Json row = row_for(problem, {{"arch", target.arch},
                               {"wave_size", target.wave_size},
                               {"strategy", to_text(built.candidate.strategy)},
                               {"registers", built.binary.resources.registers},
                               {"scratch_bytes", built.binary.resources.scratch_bytes},
                               {"shared_bytes", built.candidate.schedule.shared_bytes},
                               {"threads", built.candidate.schedule.threads}});
  // A user's kernel has these only in a launch.
  if (problem.is_raw) row.update({{"shared_bytes", nullptr}, {"threads", nullptr}});
  row["same_as"] = result.same_as ? Json(to_text(*result.same_as)) : Json();
  if (result.residency)
    row.update({{"waves", result.residency->waves}, {"limited_by", result.residency->limit}});
  if (result.disassembly.empty()) return row;
  const InstructionCounts counts = count_instructions(result.disassembly);
  row.update({{"barriers", counts.barriers},
              {"mfma", counts.mfma},
              {"dpp", counts.dpp},
              {"packed", counts.packed},
              {"lds", counts.lds},
              {"flat", counts.flat},
              {"global_loads", counts.global_loads},
              {"scalar_base_loads", counts.scalar_base_loads},
              {"wide_loads", counts.wide_loads},
              {"nontemporal_loads", counts.nontemporal_loads},
              {"nontemporal_stores", counts.nontemporal_stores}});
  return row;
}

std::string write_disassembly(const std::filesystem::path& folder, const Problem& problem,
                              const Target& target, const CompiledAhead& result) {
  std::string name = fmt::format("{} {} {}.s", target.arch, problem.title(),
                                 to_text(result.built.candidate.strategy));
  std::ranges::replace(name, ' ', '-');
  const auto file = std::filesystem::absolute(folder / name);
  write_output(file, result.disassembly);
  return file;
}

std::filesystem::path disassembly_folder(const Flags& flags) {
  return flags.disassembly.empty() ? std::filesystem::path() : folder_named(flags.disassembly);
}

// The compiler checks the targets before any work, so that a misspelt one gives one message.
std::vector<Target> targets_of(const Flags& flags) {
  std::vector<Target> targets;
  for (const std::string& name : split(flags.arch, ',')) {
    targets.push_back(target_named(name));
    const Compiler checked({.target = targets.back()});
    if (!disassembly_folder(flags).empty() && targets.back().backend != Backend::hip) {
      fail(SEMTUNE_BAD_ARGUMENT, "--disassembly serves AMD targets only, not {}", name);
    }
  }
  if (targets.empty()) fail(SEMTUNE_BAD_ARGUMENT, "--arch lists nothing");
  return targets;
}

}  // namespace

int run_compile(const Flags& flags) {
  Rows rows;
  int status = exit_done;
  const std::vector<Task> tasks = tasks_of(flags);
  for (const Target& target : targets_of(flags)) {
    status |= for_each_task(tasks, [&](const Task& task, Progress& progress) {
      const Request request(task.lx, task.settings);
      const Problem& problem = request.problem;
      const std::vector<CompiledAhead> results = compile_ahead(request, target, progress.log());
      for (const CompiledAhead& result : results) {
        if (!result.built.ok()) continue;
        rows.push_back(row_of(problem, target, result));
        if (const auto folder = disassembly_folder(flags); !folder.empty())
          rows.back()["disassembly"] = write_disassembly(folder, problem, target, result);
      }
      // A user's space may have points that do not compile, and a tuning leaves those out.
      const auto built =
          std::ranges::count_if(results, [](const CompiledAhead& one) { return one.built.ok(); });
      for (const CompiledAhead& result : results) {
        if (!problem.is_raw || built == 0) require_binary(problem, result.built);
        if (!result.built.ok())
          report_warning(fmt::format("{} does not compile: {:.400}",
                                     to_text(result.built.candidate.strategy),
                                     result.built.failure));
      }
      progress.finish(fmt::format("{} built for {}", built, target.arch));
    });
  }
  print_rows(rows,
             {"arch", "operator", "precision", "lx", "lxd", "dim", "assemble", "registers",
              "scratch_bytes", "shared_bytes", "waves", "limited_by", "barriers", "mfma", "dpp",
              "packed", "scalar_base_loads", "strategy", "same_as"},
             flags.json);
  return status;
}

}  // namespace semtune::cli
