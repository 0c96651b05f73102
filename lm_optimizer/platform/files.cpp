#include "lm_optimizer/platform/files.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <ext/stdio_filebuf.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

namespace lm {
namespace {

namespace fs = std::filesystem;

/// The names of the drafts, for a signal handler. The program has two at most at a time.
std::array<std::atomic<const char*>, 2> unfinished_files{};

void replace_unfinished(const char* before, const char* after) {
  for (std::atomic<const char*>& slot : unfinished_files) {
    if (const char* expected = before; slot.compare_exchange_strong(expected, after)) return;
  }
}

constexpr const char* draft_start = ".grainpack-";
constexpr const char* draft_end = ".tmp";

/// The end of a chain of symbolic links. One in /proc names an open stream, and is not followed.
fs::path behind_links(fs::path path) {
  for (path = fs::absolute(path); fs::is_symlink(path);
       path = path.parent_path() / fs::read_symlink(path)) {
    if (fs::canonical(path.parent_path()).string().starts_with("/proc/")) break;
  }
  return path;
}

/// The number of the open stream of this process that the path names, as /dev/stdout does, or -1.
int own_descriptor(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) return -1;
  const fs::path link = behind_links(path);
  const bool own =
      fs::is_symlink(link) && fs::equivalent(link.parent_path(), "/proc/self/fd", error);
  return own ? std::stoi(link.filename().string()) : -1;
}

/// To open the stream's name anew would empty a file behind it, and miss the shell's place in that.
void write_descriptor(int descriptor, const std::function<void(std::ostream&)>& write) {
  std::fflush(nullptr);
  __gnu_cxx::stdio_filebuf<char> buffer(dup(descriptor), std::ios::out | std::ios::binary);
  std::ostream out(&buffer);
  if (buffer.is_open()) write(out);
  if (!out || buffer.close() == nullptr) throw std::system_error(errno, std::generic_category());
}

void flush_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const int error = file < 0 || fsync(file) != 0 ? errno : 0;
  close(file);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

void fill_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream file(path, std::ios::binary);
  write(file);
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category());
}

}  // namespace

Draft::Draft(const fs::path& target, const std::string& name)
    : target_(behind_links(target)),
      // Beside the target, so that renaming is atomic.
      path_(target_.parent_path() /
            (name.empty() ? draft_start + std::to_string(std::random_device()()) + draft_end
                          : name)) {
  replace_unfinished(nullptr, path_.c_str());
}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove(path_, ignored);
  replace_unfinished(path_.c_str(), nullptr);
}

void Draft::fill(const std::function<void(std::ostream&)>& write) const { fill_file(path_, write); }

void Draft::commit() const {
  if (const fs::file_status status = fs::status(target_); fs::exists(status))
    fs::permissions(path_, status.permissions());
  fs::rename(path_, target_);
}

bool Draft::is_name(const std::string& name) {
  return name.starts_with(draft_start) && name.ends_with(draft_end);
}

fs::path replaceable_file(const fs::path& path) {
  if (fs::is_other(path)) return {};
  const fs::path target = behind_links(path);
  return fs::is_symlink(target) ? fs::path() : target;
}

std::string obstacle_to_writing(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) return error.message();
  if (fs::is_directory(status) || !path.has_filename()) return "it is a folder";
  if (own_descriptor(path) >= 0) return {};
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) return std::strerror(errno);
  const fs::path target = replaceable_file(path);
  if (target.empty()) return {};
  const Draft trial(target);
  if (std::ofstream(trial.path())) return {};
  return errno == ENOENT ? "its folder does not exist" : std::strerror(errno);
}

void write_file(const fs::path& path, const std::function<void(const fs::path&)>& write,
                Flush flush) {
  try {
    const fs::path target = replaceable_file(path);
    if (target.empty()) return write(path);
    const Draft draft(target);
    write(draft.path());
    if (flush == Flush::to_disk) flush_to_disk(draft.path());
    draft.commit();
  } catch (const std::system_error& error) {
    throw std::runtime_error("cannot write " + path.string() + ": " + error.code().message());
  }
}

void write_stream(const fs::path& path, const std::function<void(std::ostream&)>& write,
                  Flush flush) {
  write_file(
      path,
      [&](const fs::path& temporary) {
        if (const int descriptor = own_descriptor(temporary); descriptor >= 0) {
          return write_descriptor(descriptor, write);
        }
        fill_file(temporary, write);
      },
      flush);
}

void discard_unfinished_file() {
  for (const char* name : unfinished_files) {
    if (name != nullptr) unlink(name);
  }
}

bool is_standard_output(const fs::path& path) { return own_descriptor(path) == STDOUT_FILENO; }

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  if (fs::is_other(a, missing)) return false;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), missing);
  return fs::equivalent(a, b, missing) ||
         (!resolved.empty() && resolved == fs::weakly_canonical(fs::absolute(b), missing));
}

TemporaryFolder::TemporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const fs::path parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::string name = fs::absolute(parent) / "grainpack-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(
        errno, std::generic_category(),
        "cannot create a folder in " + parent.string() + " (set TMPDIR to choose another)");
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace lm
