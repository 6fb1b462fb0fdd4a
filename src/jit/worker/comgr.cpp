#include "jit/worker/comgr.hpp"

#include <amd_comgr.h>

#include <algorithm>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

// Lists the calls of AMD's code object manager.
struct ComgrCalls {
  SharedLibrary library;
  SEMTUNE_BIND(isa_metadata, amd_comgr_get_isa_metadata);
  SEMTUNE_BIND(destroy_metadata, amd_comgr_destroy_metadata);
  SEMTUNE_BIND(create_disassembler, amd_comgr_create_disassembly_info);
  SEMTUNE_BIND(destroy_disassembler, amd_comgr_destroy_disassembly_info);
  SEMTUNE_BIND(disassemble, amd_comgr_disassemble_instruction);
};

// Some builds of hipRTC link comgr, and some load it when they first compile.
ComgrCalls comgr_of(const SharedLibrary& hiprtc) {
  if (hiprtc.has("amd_comgr_get_isa_metadata")) return {hiprtc};
  std::vector<std::string> paths;
  for (const auto& folder : {hiprtc.path().parent_path(), std::filesystem::path()}) {
    for (const char* name : {"libamd_comgr.so.3", "libamd_comgr.so.2"}) {
      paths.push_back(folder / name);
    }
  }
  const auto found = SharedLibrary::find(paths);
  if (!found) fail(SEMTUNE_COMPILE_FAILED, "libamd_comgr, which hipRTC needs, was not found");
  return {*found};
}

std::string isa_of(const std::string& arch) { return "amdgcn-amd-amdhsa--" + arch; }

// Collects the text of a disassembly.
struct Listing {
  std::string_view machine_code;
  std::string text;
};

std::uint64_t read_code(std::uint64_t from, char* to, std::uint64_t size, void* listing) {
  const std::string_view code = static_cast<Listing*>(listing)->machine_code;
  return code.copy(to, size, std::min<std::size_t>(from, code.size()));
}

void print_instruction(const char* instruction, void* listing) {
  static_cast<Listing*>(listing)->text.append(trim(instruction)).push_back('\n');
}

void skip_annotation(std::uint64_t /*address*/, void* /*listing*/) {}

}  // namespace

bool comgr_knows(const SharedLibrary& hiprtc, const std::string& arch) {
  const ComgrCalls comgr = comgr_of(hiprtc);
  amd_comgr_metadata_node_t node{};
  if (comgr.isa_metadata(isa_of(arch).c_str(), &node) != AMD_COMGR_STATUS_SUCCESS) return false;
  comgr.destroy_metadata(node);
  return true;
}

std::string disassemble(const SharedLibrary& hiprtc, const std::string& arch,
                        std::string_view machine_code) {
  const ComgrCalls comgr = comgr_of(hiprtc);
  amd_comgr_disassembly_info_t disassembler{};
  if (comgr.create_disassembler(isa_of(arch).c_str(), read_code, print_instruction, skip_annotation,
                                &disassembler) != AMD_COMGR_STATUS_SUCCESS) {
    fail(SEMTUNE_COMPILE_FAILED, "comgr cannot disassemble for {}", arch);
  }
  Listing listing{.machine_code = machine_code};
  for (std::uint64_t address = 0, size = 0; address < machine_code.size(); address += size) {
    if (comgr.disassemble(disassembler, address, &listing, &size) != AMD_COMGR_STATUS_SUCCESS) {
      size = 4;  // padding between functions
    }
  }
  comgr.destroy_disassembler(disassembler);
  return listing.text;
}

}  // namespace semtune::core
