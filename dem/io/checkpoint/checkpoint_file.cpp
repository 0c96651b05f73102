#include "dem/io/checkpoint/checkpoint_file.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <utility>

#include "dem/model/errors.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

CheckpointFile::CheckpointFile(std::filesystem::path path, CheckpointLabel label,
                               std::optional<double> interval, Warn warn, Warn note)
    : path_(std::move(path)),
      label_(std::move(label)),
      interval_(interval),
      warn_(std::move(warn)),
      note_(std::move(note)) {
  schedule(0);
}

std::optional<Checkpoint> CheckpointFile::take() {
  if (!exists(path_)) return std::nullopt;
  if (!is_regular_file(path_)) throw refusal("it is not an ordinary file");
  std::ifstream file(path_, std::ios::binary);
  if (!file) throw refusal(std::strerror(errno));
  std::pair<CheckpointLabel, Checkpoint> found;
  try {
    found = read_checkpoint(file, file_size(path_));
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
  auto& [label, checkpoint] = found;
  if (const auto cause = difference(label.job, label_.job)) {
    throw refusal(fmt::format("it belongs to another job: {}", *cause));
  }
  if (label.version != label_.version || label.format != label_.format) {
    warn_(
        fmt::format("{} is from grainpack {}, in format {}, so the packing may differ from that of "
                    "an unbroken run",
                    path_.string(), label.version, label.format));
  }
  note_(fmt::format("resuming from {}, after {} iterations", path_.string(),
                    checkpoint.array<double>("costs").size()));
  own_ = true;
  schedule(0);
  return std::move(checkpoint);
}

bool CheckpointFile::due() { return (asked_ = clock_.seconds()) >= next_; }

void CheckpointFile::save(const Checkpoint& checkpoint, bool last) {
  try {
    lm::write_stream(
        path_, [&](std::ostream& out) { write_checkpoint(out, label_, checkpoint); },
        lm::Flush::to_disk);
    own_ = true;
    failing_ = false;
  } catch (const std::runtime_error& error) {
    const std::string message =
        fmt::format("{}; {}", error.what(),
                    exists(path_) ? "it keeps an earlier checkpoint" : "there is no checkpoint");
    if (last) throw std::runtime_error(fmt::format("the run was stopped, but {}", message));
    if (!std::exchange(failing_, true)) warn_(message);
  }
  if (last) note_(fmt::format("saved {}; the same command goes on from there", path_.string()));
  // The caller has gathered the checkpoint since it asked.
  schedule(clock_.seconds() - asked_);
}

InputError CheckpointFile::refusal(std::string_view cause) const {
  return InputError(
      fmt::format("cannot resume from {}: {}. To start afresh, delete it or name another file",
                  path_.string(), cause));
}

void CheckpointFile::remove() const {
  if (!own_) return;
  // Through a symbolic link, the file behind it is the one that was written.
  std::error_code ignored;
  std::filesystem::remove(weakly_canonical(path_, ignored), ignored);
}

void CheckpointFile::schedule(double saving_seconds) {
  // A crash then costs a tenth of the run or five minutes, and saving a thirtieth of the time.
  const double now = clock_.seconds();
  next_ = now + interval_.value_or(std::max(std::clamp(now / 10, 2.0, 300.0), 30 * saving_seconds));
}

}  // namespace grainpack
