// hipRTC's calls, and the few of comgr's that the worker makes, on top of the host compiler.
#include <amd_comgr.h>
#include <hip/hiprtc.h>
#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <span>

#include "model/kernel.hpp"
#include "processors.hpp"
#include "support/file.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace {

using namespace semtune::core;
using hip_on_cpu::Processor;

struct Program {
  std::string source, log, code;
};

Program& program_of(hiprtcProgram handle) { return *reinterpret_cast<Program*>(handle); }

// The ELF note in which a code object describes its kernel.
std::string metadata_note(const Processor& processor, const std::string& source) {
  const int scratch_bytes = source.find("SPILL_HEAVILY") != std::string::npos ? 4096 : 0;
  const nlohmann::json kernel{{".vgpr_count", 0},
                              {".sgpr_count", 0},
                              {".private_segment_fixed_size", scratch_bytes},
                              {".wavefront_size", processor.wave_size}};
  const auto bytes =
      nlohmann::json::to_msgpack({{"amdhsa.kernels", nlohmann::json::array({kernel})}});
  return fmt::format(
      R"(asm(".pushsection .note.amdgpu,\"a\",%note; .balign 4; .long 7, {}, 32; .asciz \"AMDGPU\";"
             ".balign 4; .byte {}; .balign 4; .popsection");)",
      bytes.size(), fmt::join(bytes, ","));
}

std::string library_unit(const Processor& processor, const std::string& source) {
  return fmt::format(
      "{0}\n#if SEMTUNE_SUMS_TO_NODES\nHIP_ON_CPU_EXPORT_TWO(\"{1}\")\n#else\n"
      "HIP_ON_CPU_EXPORT(\"{1}\", nullptr)\n#endif\n",
      source, processor.name);
}

std::string users_unit(const Processor& processor, std::string source) {
  constexpr std::string_view dynamic = "extern __shared__ ";
  for (std::size_t at = 0; (at = source.find(dynamic)) != std::string::npos;) {
    const std::size_t name = source.rfind(' ', source.find("[]", at));
    source.replace(source.find("[]", at), 2, ")")
        .replace(name, 1, ",")
        .replace(at, dynamic.size(), "HIP_ON_CPU_DYNAMIC(");
  }
  return fmt::format("#define HIP_ON_CPU_ARCH_NAME \"{}\"\n{}\n", processor.name, source);
}

// Lets a test spoil some kernels: HIP_ON_CPU_EDIT is "where|old|new".
std::string edited(std::string source) {
  const std::vector<std::string> edit = split(environment("HIP_ON_CPU_EDIT"), '|');
  if (edit.size() != 3 || source.find(edit[0]) == std::string::npos) return source;
  return source.replace(source.rfind(edit[1]), edit[1].size(), edit[2]);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* /*name*/,
                                 int /*headers*/, const char** /*contents*/,
                                 const char** /*names*/) {
  *program = reinterpret_cast<hiprtcProgram>(new Program{.source = edited(source)});
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  delete &program_of(*program);
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram handle, int count, const char** options) {
  constexpr std::string_view arch_option = "--offload-arch=";
  const Processor* processor = nullptr;
  std::string contraction = "-ffp-contract=fast";  // HIP's default
  for (const std::string_view option : std::span(options, count)) {
    if (option.starts_with(arch_option))
      processor = hip_on_cpu::processor_named(option.substr(arch_option.size()));
    if (option.starts_with("-ffp-contract=")) contraction = option;
  }
  Program& program = program_of(handle);
  // As the real one does on an unknown target, and on some sources.
  if (processor == nullptr || program.source.find("CRASH_THE_COMPILER") != std::string::npos)
    std::abort();
  if (program.source.find("HANG_THE_COMPILER") != std::string::npos) pause();

  // The check of a declaration relies on the optimiser, and other kernels only need to be right.
  const bool is_check = program.source.find("checks/declaration.h") != std::string::npos;
  const bool is_users = !entries_in(program.source).empty();
  const TemporaryFolder folder;
  const std::string output = folder.path() / "kernel.so";
  // The process has the standard libraries already, and linking to them would only take time.
  const Finished compiled =
      run_process({HOST_COMPILER,
                   "-std=c++17",
                   is_check ? "-O3" : "-Og",
                   "-march=native",
                   contraction,
                   "-fno-strict-aliasing",
                   "-fno-exceptions",
                   "-fPIC",
                   "-shared",
                   "-nostdlib",
                   "-fvisibility=hidden",
                   "-include",
                   is_users ? OWN_KERNELS_HEADER : DEVICE_HEADER,
                   fmt::format("-DHIP_ON_CPU_WAVE_SIZE={}", processor->wave_size),
                   fmt::format("-DHIP_ON_CPU_MFMA_F32={:d}", processor->mfma_f32),
                   fmt::format("-DHIP_ON_CPU_MFMA_F64={:d}", processor->mfma_f64),
                   "-o",
                   output,
                   "-x",
                   "c++",
                   "-"},
                  (is_users ? users_unit(*processor, program.source)
                            : library_unit(*processor, program.source)) +
                      metadata_note(*processor, program.source) + "\n");
  program.log = compiled.errors;
  if (compiled.exit_status != 0) return HIPRTC_ERROR_COMPILATION;
  program.code = open_to_read(output).read(1U << 26U);
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
  *size = program_of(program).log.size();
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) {
  std::ranges::copy(program_of(program).log, log);
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size) {
  *size = program_of(program).code.size();
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) {
  std::ranges::copy(program_of(program).code, code);
  return HIPRTC_SUCCESS;
}

const char* hiprtcGetErrorString(hiprtcResult result) {
  return result == HIPRTC_SUCCESS ? "HIPRTC_SUCCESS" : "HIPRTC_ERROR_COMPILATION";
}

amd_comgr_status_t amd_comgr_get_isa_metadata(const char* isa,
                                              amd_comgr_metadata_node_t* /*node*/) {
  const std::string_view name = isa;
  return hip_on_cpu::processor_named(name.substr(name.find("--") + 2)) != nullptr
             ? AMD_COMGR_STATUS_SUCCESS
             : AMD_COMGR_STATUS_ERROR_INVALID_ARGUMENT;
}

amd_comgr_status_t amd_comgr_destroy_metadata(amd_comgr_metadata_node_t /*node*/) {
  return AMD_COMGR_STATUS_SUCCESS;
}

// Host code has no AMD instructions to show.
amd_comgr_status_t amd_comgr_create_disassembly_info(
    const char* /*isa*/, uint64_t (* /*read*/)(uint64_t, char*, uint64_t, void*),
    void (* /*print*/)(const char*, void*), void (* /*annotate*/)(uint64_t, void*),
    amd_comgr_disassembly_info_t* /*info*/) {
  return AMD_COMGR_STATUS_SUCCESS;
}

amd_comgr_status_t amd_comgr_disassemble_instruction(amd_comgr_disassembly_info_t /*info*/,
                                                     uint64_t /*address*/, void* /*user_data*/,
                                                     uint64_t* /*size*/) {
  return AMD_COMGR_STATUS_ERROR;
}

amd_comgr_status_t amd_comgr_destroy_disassembly_info(amd_comgr_disassembly_info_t /*info*/) {
  return AMD_COMGR_STATUS_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
