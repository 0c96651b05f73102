#include "analysis/core/trace.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace meparalel {
namespace {

/// Where the brackets that end the text open.
std::size_t opening_of_last(std::string_view text) {
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    depth += static_cast<int>(text[at] == ')' || text[at] == '>');
    depth -= static_cast<int>(text[at] == '(' || text[at] == '<');
    if (depth == 0) return at;
  }
  return 0;
}

void drop_namespace(std::string& name) {
  constexpr std::string_view anonymous = "(anonymous namespace)";
  if (name.ends_with(anonymous)) return name.resize(name.size() - anonymous.size());
  // A member of a template or of a function is known by that.
  if (name.ends_with('>') || name.ends_with(')')) {
    name += "::";
    return;
  }
  while (!name.empty() &&
         (std::isalnum(static_cast<unsigned char>(name.back())) != 0 || name.back() == '_')) {
    name.pop_back();
  }
}

}  // namespace

std::string kernel_name(const char* symbol) {
  // The demangler would read a plain name such as "f" as that of a type.
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  if (!demangled) return symbol;
  std::string_view full = demangled.get();
  if (full.starts_with("void ")) full.remove_prefix(5);
  if (full.ends_with(')')) full = full.substr(0, opening_of_last(full));

  std::string name;
  for (std::size_t at = 0; at < full.size(); ++at) {
    if (full.substr(at, 2) == "::") {
      drop_namespace(name);
      ++at;
    } else if (full.substr(at, 2) != " >") {
      name += full[at];
    }
  }
  return name;
}

bool is_library_kernel(std::string_view name) {
  constexpr std::array starts{"volta_",      "turing_",      "ampere_",     "nvjet_",
                              "nccl",        "cublas",       "cudnn",       "gemv2",
                              "gemvx",       "gemmSN_",      "gemmk1_",     "splitKreduce",
                              "regular_fft", "vector_fft",   "csrmv_v3",    "DeviceRadixSort",
                              "DeviceScan",  "DeviceReduce", "DeviceSelect"};
  constexpr std::array parts{"_xmma_", "cutlass_", "cublasGemv", "cublasLt"};
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); }) ||
         std::ranges::any_of(parts, [&](const char* part) { return name.find(part) != name.npos; });
}

}  // namespace meparalel
