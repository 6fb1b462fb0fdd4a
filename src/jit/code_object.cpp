#include "jit/code_object.hpp"

#include <elf.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace semtune::core {
namespace {

constexpr Elf64_Word metadata_note = 32;  // NT_AMDGPU_METADATA

template <class Record>
Record record_at(std::string_view bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Record)) {
    fail(SEMTUNE_COMPILE_FAILED, "the code object is cut short");
  }
  Record record;
  std::memcpy(&record, bytes.data() + offset, sizeof(Record));
  return record;
}

// Refers to one section of an ELF file.
struct Section {
  Elf64_Shdr header;
  std::string_view bytes;
};

std::vector<Section> sections_of(std::string_view elf) {
  if (!elf.starts_with(ELFMAG)) fail(SEMTUNE_COMPILE_FAILED, "the code object is not an ELF file");
  const auto file = record_at<Elf64_Ehdr>(elf, 0);
  std::vector<Section> sections;
  for (std::size_t n = 0; n < file.e_shnum; ++n) {
    const auto header = record_at<Elf64_Shdr>(elf, file.e_shoff + n * file.e_shentsize);
    if (header.sh_type == SHT_NOBITS) continue;
    if (header.sh_offset > elf.size()) fail(SEMTUNE_COMPILE_FAILED, "the code object is cut short");
    sections.push_back({header, elf.substr(header.sh_offset, header.sh_size)});
  }
  return sections;
}

std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

}  // namespace

KernelMetadata metadata_of(std::string_view code_object) {
  for (const auto& [header, bytes] : sections_of(code_object)) {
    for (std::size_t offset = 0; header.sh_type == SHT_NOTE && offset < bytes.size();) {
      const auto note = record_at<Elf64_Nhdr>(bytes, offset);
      const std::size_t body = offset + sizeof(note) + padded(note.n_namesz);
      offset = body + padded(note.n_descsz);
      if (note.n_type != metadata_note) continue;
      const auto kernels =
          nlohmann::json::from_msgpack(bytes.substr(body, note.n_descsz)).at("amdhsa.kernels");
      const auto& kernel = kernels.at(kernels.at(0).value(".name", "") == node_sum_kernel ? 1 : 0);
      return {.resources = {.registers = kernel.at(".vgpr_count"),
                            .scratch_bytes = kernel.at(".private_segment_fixed_size")},
              .wave_size = kernel.at(".wavefront_size"),
              .scalar_registers = kernel.at(".sgpr_count")};
    }
  }
  fail(SEMTUNE_COMPILE_FAILED, "the code object has no metadata");
}

std::string_view machine_code_of(std::string_view code_object) {
  for (const auto& [header, bytes] : sections_of(code_object)) {
    if ((header.sh_flags & SHF_EXECINSTR) != 0) return bytes;
  }
  fail(SEMTUNE_COMPILE_FAILED, "the code object has no code");
}

std::string machine_code_hash(std::string_view elf) try {
  std::string hashes;
  for (const auto& [header, bytes] : sections_of(elf)) {
    if (header.sh_type == SHT_PROGBITS && (header.sh_flags & SHF_ALLOC) != 0)
      hashes += hash_of(bytes);
  }
  return hash_of(hashes);
} catch (const Error&) {
  // What is wrong with the file is said when it is loaded.
  return hash_of(elf);
}

}  // namespace semtune::core
