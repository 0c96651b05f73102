#include "lm_optimizer/platform/module_path.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace lm {
namespace {

/// The loader's search path for the program or shared library that holds this code. A bare name in
/// `dlopen` would search it too, but not under a sanitizer, which makes the call from its own file.
std::vector<std::filesystem::path> library_folders() {
  static const char anchor = 0;
  Dl_info unused;
  void* self = nullptr;
  Dl_serinfo size{};
  if (dladdr1(&anchor, &unused, &self, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0) {
    return {};
  }
  // The folders' names follow the list, in the same block.
  std::vector<Dl_serinfo> block(size.dls_size / sizeof(Dl_serinfo) + 1, size);
  if (dlinfo(self, RTLD_DI_SERINFO, block.data()) != 0) return {};
  const Dl_serpath* const entries = block.front().dls_serpath;
  std::vector<std::filesystem::path> folders;
  folders.reserve(size.dls_cnt);
  for (unsigned i = 0; i < size.dls_cnt; ++i) folders.emplace_back(entries[i].dls_name);
  return folders;
}

}  // namespace

std::filesystem::path module_path(std::string_view file_name) {
  for (const std::filesystem::path& folder : library_folders()) {
    std::error_code missing;
    std::filesystem::path path = std::filesystem::canonical(folder / file_name, missing);
    if (!missing) return path;
  }
  throw std::runtime_error(std::string(file_name) +
                           " was not found; add the folder lib/grainpack of the installation to "
                           "LD_LIBRARY_PATH");
}

void* module_symbol(std::string_view file_name, const char* symbol) {
  void* module = dlopen(module_path(file_name).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = module != nullptr ? dlsym(module, symbol) : nullptr;
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

}  // namespace lm
