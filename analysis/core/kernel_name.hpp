#pragma once

#include <string>

namespace meparalel {

/// A kernel's symbol as its author wrote it, without namespaces, result and parameters.
std::string kernel_name(const char* symbol);

}  // namespace meparalel
