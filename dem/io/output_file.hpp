// Output that never damages an existing file.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace grainpack {

/// Throws InputError if the file could not be written. Leaves nothing behind.
void check_writable(const std::filesystem::path& path);

/// Lets `write` fill a temporary file, which then takes the place of `path`. If anything throws,
/// `path` is as before. A device or a pipe is written directly.
void write_file(const std::filesystem::path& path,
                const std::function<void(const std::filesystem::path&)>& write);

/// As `write_file`, through a stream whose errors are checked.
void write_stream(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write);

}  // namespace grainpack
