#include "analysis/cupti/code/cubin.hpp"

#include <elfutils/libdw.h>
#include <gelf.h>

#include <cstring>
#include <memory>
#include <set>

namespace meparalel {
namespace {

/// Every function's addresses start at 0, so each is moved to its place in the line table times
/// this. libdw sorts the rows by address, and thus keeps their order.
constexpr std::uint64_t function_spacing = 1ULL << 32;

/// Sets the functions apart in the line table, by its section of relocations. Returns their
/// symbols, by their places.
std::map<std::uint64_t, std::string> relocate_lines(Elf* elf, Elf_Scn* section,
                                                    const GElf_Shdr& header) {
  Elf_Data* entries = elf_getdata(section, nullptr);
  Elf_Data* lines = elf_getdata(elf_getscn(elf, header.sh_info), nullptr);
  Elf_Scn* table = elf_getscn(elf, header.sh_link);
  GElf_Shdr table_header{};
  if (entries == nullptr || lines == nullptr || gelf_getshdr(table, &table_header) == nullptr)
    return {};
  std::map<std::uint64_t, std::string> symbols;
  for (int k = 0;; ++k) {
    GElf_Rela entry{};
    if (GElf_Rel plain{}; gelf_getrel(entries, k, &plain) != nullptr) {
      entry = {plain.r_offset, plain.r_info, 0};
    } else if (gelf_getrela(entries, k, &entry) == nullptr) {
      return symbols;
    }
    const auto number = static_cast<int>(GELF_R_SYM(entry.r_info));
    GElf_Sym symbol{};
    if (gelf_getsym(elf_getdata(table, nullptr), number, &symbol) == nullptr) continue;
    const char* function = elf_strptr(elf, table_header.sh_link, symbol.st_name);
    const std::uint64_t address = entry.r_offset * function_spacing + entry.r_addend;
    if (function == nullptr || entry.r_offset + sizeof address > lines->d_size) continue;
    std::memcpy(static_cast<char*>(lines->d_buf) + entry.r_offset, &address, sizeof address);
    symbols[entry.r_offset] = function;
  }
}

SourceLine source_in(Dwarf_Line* row) {
  const char* file = dwarf_linesrc(row, nullptr, nullptr);
  SourceLine source{file != nullptr ? file : ""};
  dwarf_lineno(row, &source.line);
  return source;
}

/// By the folders of NVIDIA's installers, of Debian's packages and of the host's C++ library.
bool is_of_toolkit(const std::string& file) {
  const auto has = [&](const char* part) { return file.find(part) != std::string::npos; };
  return file.starts_with("/usr/include/") || has("/include/c++/") ||
         (has("/include/") &&
          (has("/targets/") || has("/cuda/") || has("/cuda-") || has("/nvidia/")));
}

using Chain = std::vector<SourceLine>;

/// Picks the line of each chain that tells a reader most.
std::map<std::uint64_t, SourceLine> telling_lines(const std::map<std::uint64_t, Chain>& chains) {
  std::map<SourceLine, std::set<SourceLine>> callers;
  for (const auto& [offset, chain] : chains) {
    for (std::size_t k = 1; k < chain.size(); ++k) {
      if (chain[k].file != chain[k - 1].file) callers[chain[k - 1]].insert(chain[k]);
    }
  }
  std::map<std::uint64_t, SourceLine> sources;
  for (const auto& [offset, chain] : chains) {
    std::size_t best = 0;
    for (std::size_t k = 1; k < chain.size(); ++k) {
      const SourceLine& callee = chain[k - 1];
      const bool is_helper = chain[k].file != callee.file && callers[callee].size() > 1 &&
                             !is_of_toolkit(chain[k].file);
      if (is_helper || (best == k - 1 && is_of_toolkit(callee.file))) best = k;
    }
    sources[offset] = chain[best];
  }
  return sources;
}

/// The rows of one line table.
class Rows {
 public:
  Rows(Dwarf_Lines* rows, std::size_t count) : rows_(rows) {
    for (std::size_t k = 0; k < count; ++k) places_[at(k)] = k;
  }

  Dwarf_Line* at(std::size_t place) const { return dwarf_onesrcline(rows_, place); }

  /// A row's line, and then those that it is inlined into. nvcc numbers the row of such a call from
  /// its function's `first`, and libdw from the table's.
  Chain chain_at(std::size_t place, std::size_t first) const {
    Chain chain{source_in(at(place))};
    for (Dwarf_Line* context = nullptr;
         (context = dwarf_linecontext(rows_, at(place))) != nullptr &&
         first + places_.at(context) < place;) {
      place = first + places_.at(context);
      chain.push_back(source_in(at(place)));
    }
    return chain;
  }

 private:
  Dwarf_Lines* rows_;
  std::map<Dwarf_Line*, std::size_t> places_;
};

void read_sources(Elf* elf, const std::map<std::uint64_t, std::string>& symbols,
                  std::map<std::string, Function>& functions) {
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
      dwarf_begin_elf(elf, DWARF_C_READ, nullptr), dwarf_end);
  if (!dwarf) return;
  std::map<std::string, std::map<std::uint64_t, Chain>> chains;
  Dwarf_CU* unit = nullptr;
  Dwarf_Lines* rows = nullptr;
  std::size_t count = 0;
  for (Dwarf_Off next = 0;
       dwarf_next_lines(dwarf.get(), next, &next, &unit, nullptr, nullptr, &rows, &count) == 0;) {
    const Rows table(rows, count);
    std::size_t first = 0;
    for (std::size_t k = 0; k < count; ++k) {
      Dwarf_Addr address = 0;
      dwarf_lineaddr(table.at(k), &address);
      bool ends_function = false;
      dwarf_lineendsequence(table.at(k), &ends_function);
      const auto symbol = symbols.find(address / function_spacing);
      Chain chain = table.chain_at(k, first);
      if (ends_function) first = k + 1;
      if (!ends_function && symbol != symbols.end() && chain.front().line > 0)
        chains[symbol->second][address % function_spacing] = std::move(chain);
    }
  }
  for (const auto& [symbol, of_function] : chains)
    functions[symbol].sources = telling_lines(of_function);
}

/// `code` has the functions by their sections.
void read_subroutines(Elf_Scn* symbol_table, const std::map<std::size_t, Function*>& code) {
  Elf_Data* symbols = elf_getdata(symbol_table, nullptr);
  GElf_Sym symbol{};
  for (int k = 0; symbols != nullptr && gelf_getsym(symbols, k, &symbol) != nullptr; ++k) {
    const auto found = code.find(symbol.st_shndx);
    if (found == code.end() || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_value == 0)
      continue;
    Function& function = *found->second;
    const auto source = function.sources.lower_bound(symbol.st_value);
    function.subroutines[symbol.st_value] =
        source == function.sources.end() || source->first - symbol.st_value >= symbol.st_size;
  }
}

}  // namespace

SourceLine Function::source_at(std::uint64_t offset) const {
  const auto after = sources.upper_bound(offset);
  return after != sources.begin() ? std::prev(after)->second : SourceLine{};
}

std::map<std::string, Function> functions_in(std::span<const char> cubin) {
  constexpr std::string_view code_prefix = ".text.";
  std::vector<char> image(cubin.begin(), cubin.end());
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(image.data(), image.size()),
                                                     elf_end);
  std::size_t section_names = 0;
  if (!elf || elf_getshdrstrndx(elf.get(), &section_names) != 0) return {};

  std::map<std::string, Function> functions;
  std::map<std::size_t, Function*> by_section;
  std::map<std::uint64_t, std::string> symbols;
  Elf_Scn* symbol_table = nullptr;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    const char* text = elf_strptr(elf.get(), section_names, header.sh_name);
    const std::string name = text != nullptr ? text : "";
    if (name == ".rela.debug_line" || name == ".rel.debug_line") {
      symbols.merge(relocate_lines(elf.get(), section, header));
    } else if (name == ".symtab") {
      symbol_table = section;
    } else if (name.starts_with(code_prefix)) {
      const Elf_Data* data = elf_getdata(section, nullptr);
      if (data == nullptr || data->d_buf == nullptr) continue;
      const auto* code = static_cast<const char*>(data->d_buf);
      Function& function = functions[name.substr(code_prefix.size())];
      function.code.assign(code, code + data->d_size);
      by_section[elf_ndxscn(section)] = &function;
    }
  }
  read_sources(elf.get(), symbols, functions);
  read_subroutines(symbol_table, by_section);
  return functions;
}

}  // namespace meparalel
