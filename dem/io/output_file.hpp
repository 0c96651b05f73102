// Output that never damages an existing file.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace grainpack {

/// Throws InputError if the file could not be written. Leaves nothing behind.
void check_writable(const std::filesystem::path& path);

/// Whether to wait for the disk, so that the file outlasts a crash of the machine.
enum class Flush { lazily, to_disk };

/// Lets `write` fill a temporary file, which then takes the place of `path`. If anything throws,
/// `path` is as before. A device or a pipe is written directly.
void write_file(const std::filesystem::path& path,
                const std::function<void(const std::filesystem::path&)>& write,
                Flush flush = Flush::lazily);

/// As `write_file`, through a stream whose errors are checked.
void write_stream(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write, Flush flush = Flush::lazily);

/// For a signal handler that ends the program: deletes the temporary file of a write under way.
void discard_unfinished_file();

}  // namespace grainpack
