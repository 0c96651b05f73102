#pragma once

#include <filesystem>
#include <string_view>

namespace meparalel {

/// Leaves an earlier file whole if it fails. Throws std::runtime_error.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace meparalel
