#include "jit/code_object.hpp"

#include <elf.h>

#include <algorithm>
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
    const bool is_stored = header.sh_type != SHT_NOBITS;
    if (is_stored && header.sh_offset > elf.size())
      fail(SEMTUNE_COMPILE_FAILED, "the code object is cut short");
    sections.push_back({header, is_stored ? elf.substr(header.sh_offset, header.sh_size) : ""});
  }
  return sections;
}

// Refers to one symbol that the loader sees.
struct Symbol {
  std::string_view name;
  Elf64_Addr address;
};

std::vector<Symbol> loaders_symbols(const std::vector<Section>& sections) {
  std::vector<Symbol> symbols;
  for (const auto& [header, bytes] : sections) {
    for (std::size_t at = 0; header.sh_type == SHT_DYNSYM && at < bytes.size();
         at += sizeof(Elf64_Sym)) {
      const auto symbol = record_at<Elf64_Sym>(bytes, at);
      const std::string_view name = sections.at(header.sh_link).bytes.substr(symbol.st_name);
      symbols.push_back({name.substr(0, name.find('\0')), symbol.st_value});
    }
  }
  return symbols;
}

std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

}  // namespace

KernelMetadata metadata_of(std::string_view code_object, const std::string& name) {
  for (const auto& [header, bytes] : sections_of(code_object)) {
    for (std::size_t offset = 0; header.sh_type == SHT_NOTE && offset < bytes.size();) {
      const auto note = record_at<Elf64_Nhdr>(bytes, offset);
      const std::size_t body = offset + sizeof(note) + padded(note.n_namesz);
      offset = body + padded(note.n_descsz);
      if (note.n_type != metadata_note) continue;
      const auto kernels =
          nlohmann::json::from_msgpack(bytes.substr(body, note.n_descsz)).at("amdhsa.kernels");
      const auto named =
          std::ranges::find(kernels, name, [](const auto& one) { return one.value(".name", "?"); });
      const auto& kernel =
          named != kernels.end()
              ? *named
              : kernels.at(kernels.at(0).value(".name", "") == node_sum_kernel ? 1 : 0);
      return {.resources = {.registers = kernel.at(".vgpr_count"),
                            .scratch_bytes = kernel.at(".private_segment_fixed_size")},
              .wave_size = kernel.at(".wavefront_size"),
              .scalar_registers = kernel.at(".sgpr_count")};
    }
  }
  fail(SEMTUNE_COMPILE_FAILED, "the code object has no metadata");
}

std::string symbol_behind(std::string_view code_object, std::string_view pointer) {
  const std::vector<Section> sections = sections_of(code_object);
  const std::vector<Symbol> symbols = loaders_symbols(sections);
  const auto place = std::ranges::find(symbols, pointer, &Symbol::name);
  for (const auto& [header, bytes] : sections) {
    for (std::size_t at = 0; header.sh_type == SHT_RELA && at < bytes.size();
         at += sizeof(Elf64_Rela)) {
      const auto relocation = record_at<Elf64_Rela>(bytes, at);
      if (place == symbols.end() || relocation.r_offset != place->address) continue;
      const Elf64_Addr address =
          symbols.at(ELF64_R_SYM(relocation.r_info)).address + relocation.r_addend;
      const auto found = std::ranges::find(symbols, address, &Symbol::address);
      if (found != symbols.end()) return std::string(found->name);
    }
  }
  fail(SEMTUNE_COMPILE_FAILED,
       "a kernel or a symbol that the description names is hidden from the runtime: it must not be "
       "static");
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
