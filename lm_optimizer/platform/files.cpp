#include "lm_optimizer/platform/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

namespace lm {
namespace {

namespace fs = std::filesystem;

/// The name of the temporary that is being filled, for a signal handler.
std::atomic<const char*> unfinished_file = nullptr;

/// A name beside the target, so that renaming is atomic. The file goes with this object.
class Temporary {
 public:
  explicit Temporary(const fs::path& target)
      : path_(target.parent_path() /
              (".grainpack-" + std::to_string(std::random_device()()) + ".tmp")) {
    unfinished_file = path_.c_str();
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    std::error_code ignored;
    fs::remove(path_, ignored);
    unfinished_file = nullptr;
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// The file behind any symbolic links, which is the one to replace. Empty for what must be written
/// directly: a device, a pipe, or an open stream such as /dev/stdout.
fs::path replaceable_file(fs::path path) {
  if (fs::is_other(path)) return {};
  for (path = fs::absolute(path); fs::is_symlink(path);
       path = path.parent_path() / fs::read_symlink(path)) {
    if (fs::canonical(path.parent_path()).string().starts_with("/proc/")) return {};
  }
  return path;
}

void flush_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const int error = file < 0 || fsync(file) != 0 ? errno : 0;
  close(file);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

}  // namespace

std::string obstacle_to_writing(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) return error.message();
  if (fs::is_directory(status) || !path.has_filename()) return "it is a folder";
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) return std::strerror(errno);
  const fs::path target = replaceable_file(path);
  if (target.empty()) return {};
  const Temporary trial(target);
  if (std::ofstream(trial.path())) return {};
  return errno == ENOENT ? "its folder does not exist" : std::strerror(errno);
}

void write_file(const fs::path& path, const std::function<void(const fs::path&)>& write,
                Flush flush) {
  try {
    const fs::file_status status = fs::status(path);
    const fs::path target = replaceable_file(path);
    if (target.empty()) return write(path);
    const Temporary temporary(target);
    write(temporary.path());
    if (flush == Flush::to_disk) flush_to_disk(temporary.path());
    if (fs::exists(status)) fs::permissions(temporary.path(), status.permissions());
    fs::rename(temporary.path(), target);
  } catch (const std::system_error& error) {
    throw std::runtime_error("cannot write " + path.string() + ": " + error.code().message());
  }
}

void write_stream(const fs::path& path, const std::function<void(std::ostream&)>& write,
                  Flush flush) {
  write_file(
      path,
      [&](const fs::path& temporary) {
        std::ofstream file(temporary, std::ios::binary);
        write(file);
        file.close();
        if (!file) throw std::system_error(errno, std::generic_category());
      },
      flush);
}

void discard_unfinished_file() {
  if (const char* name = unfinished_file) unlink(name);
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  if (fs::is_other(a, missing)) return false;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), missing);
  return fs::equivalent(a, b, missing) ||
         (!resolved.empty() && resolved == fs::weakly_canonical(fs::absolute(b), missing));
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "grainpack-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace lm
