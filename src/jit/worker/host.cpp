#include "jit/worker/toolchains.hpp"
#include "support/file.hpp"
#include "support/process.hpp"

namespace semtune::core {
namespace {

constexpr std::size_t max_code_bytes = std::size_t{64} << 20U;

// Names the compiler of the CPU's kernels.
struct HostCompiler {
  std::string program;
  std::string version;
};

HostCompiler find_compiler() {
  const std::string named = environment("SEMTUNE_CXX");
  std::vector<std::string> reasons;
  for (const std::string& program : named.empty() ? Words{"c++", "g++", "clang++"} : Words{named}) {
    try {
      // What a preloaded library prints would become part of the compiler's name.
      const Finished asked = run_process({program, "--version"}, {}, {{"LD_PRELOAD", ""}});
      const std::vector<std::string> lines = split(asked.output, '\n');
      if (asked.exit_status == 0 && !lines.empty()) return {program, lines.front()};
      reasons.push_back(
          fmt::format("'{} --version' {} and gave no version", program, asked.ending()));
    } catch (const Error& error) {
      reasons.emplace_back(error.what());
    }
  }
  fail(SEMTUNE_COMPILE_FAILED,
       "no usable C++ compiler for the CPU's kernels ({}): install g++ or clang++, or name one in "
       "SEMTUNE_CXX",
       join(reasons, "; "));
}

// This avoids -march=native, since the binary must run on every CPU that shares its folder of the
// cache. It avoids -mtune=native too: for Zen, GCC 12 loads an operand again at each use, which
// costs up to a tenth.
Words instruction_flags(const Target& target) {
  if (target.arch == "x86-64-v3") return {"-march=x86-64", "-mavx2", "-mfma", "-mtune=skylake"};
  if (target.arch == "x86-64-v4") {
    return {"-march=x86-64",
            "-mavx512f",
            "-mavx512vl",
            "-mavx512dq",
            "-mfma",
            "-mtune=skylake",
            "-mprefer-vector-width=512"};
  }
  return {};
}

}  // namespace

WorkerReply serve_host_compiler(const WorkerRequest& request, const Target& target) {
  const HostCompiler compiler = find_compiler();
  Words command = instruction_flags(target);
  command.insert(command.end(), {"-std=c++17", "-O3", contraction_option(request),
                                 "-fno-math-errno", "-fno-trapping-math", "-fno-exceptions",
                                 "-fvisibility=hidden", "-fPIC", "-shared"});
  if (request.task == WorkerTask::identify) return identity(compiler.version, command);
  if (request.task == WorkerTask::disassemble)
    fail(SEMTUNE_COMPILE_FAILED, "no disassembler for CPUs");

  const std::string output = environment("TMPDIR") + "/kernel.so";
  command.insert(command.begin(), compiler.program);
  command.insert(command.end(), {"-o", output, "-x", "c++", "-"});
  const Finished compiled = run_process(command, request.payload);
  if (compiled.exit_status != 0) {
    fail(SEMTUNE_COMPILE_FAILED, "{} {}\n{}", compiler.program, compiled.ending(),
         trim(compiled.errors));
  }
  return {.payload = open_to_read(output).read(max_code_bytes)};
}

}  // namespace semtune::core
