// One file that all the processes of a job write. They fill one draft, which takes the file's place
// only once all have succeeded.
#pragma once

#include "dem/job/packing.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

/// A file, section by section. Each call is collective, and no `Fill` makes a collective call.
class Sections {
 public:
  using Fill = std::function<void(std::ostream&)>;

  virtual ~Sections() = default;

  /// Only the first process's text counts.
  virtual void add_once(std::string_view text) = 0;
  /// What each process writes, in the order of their ranks. A process holds its text in memory
  /// until all know their places, unless it can say beforehand how many bytes it will write.
  virtual void add_parts(const Fill& fill, std::optional<Index> bytes) = 0;

  void add_parts(const Fill& fill) { add_parts(fill, std::nullopt); }
};

/// Collective. If the writing fails on any process, all throw the same AgreedFailure, and `path` is
/// as before.
void write_together(const std::filesystem::path& path, lm::Communicator& processes,
                    const std::function<void(Sections&)>& write,
                    lm::Flush flush = lm::Flush::lazily);

/// Together if the packing is a part, and else as `lm::write_stream` does.
void write_sections(const std::filesystem::path& path, const Packing& packing,
                    const std::function<void(Sections&)>& write);

/// The same, for a heading and one section of rows.
inline void write_table(const std::filesystem::path& path, const Packing& packing,
                        std::string_view heading, const Sections::Fill& rows) {
  write_sections(path, packing, [&](Sections& file) {
    file.add_once(heading);
    file.add_parts(rows);
  });
}

/// As `agree_on`, for a step in writing a file. The message names the file.
void agree_on_writing(const std::filesystem::path& path, lm::Communicator& processes,
                      const std::function<void()>& step);

/// Collective. Throws InputError unless all processes can write to a file that the first makes
/// beside `path`.
void check_folder_is_shared(const std::filesystem::path& path, lm::Communicator& processes);

}  // namespace grainpack
