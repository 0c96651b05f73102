// Modules hold the code that needs a large or optional library, and are opened on first use.
#pragma once

#include <filesystem>
#include <string_view>

namespace lm {

/// The absolute path of a module, such as "liblm_openblas.so", in the folders where the dynamic
/// loader looks for this program's libraries. Linking lm_trace puts the modules' folder among them.
/// Throws std::runtime_error if it is in none.
std::filesystem::path module_path(std::string_view file_name);

/// The address of a function in a module. The module is never closed: the libraries behind it keep
/// threads and handlers of their own. Throws std::runtime_error with the loader's reason.
void* module_symbol(std::string_view file_name, const char* symbol);

template <class Function>
Function* module_function(std::string_view file_name, const char* symbol) {
  return reinterpret_cast<Function*>(module_symbol(file_name, symbol));
}

}  // namespace lm
