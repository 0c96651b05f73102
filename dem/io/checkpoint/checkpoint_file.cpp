#include "dem/io/checkpoint/checkpoint_file.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <utility>

#include "dem/io/checkpoint/parcels.hpp"
#include "dem/job/agreement.hpp"
#include "dem/model/errors.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

CheckpointFile::CheckpointFile(std::filesystem::path path, CheckpointLabel label,
                               std::optional<double> interval, Warn warn, Warn note,
                               lm::Communicator* processes)
    : path_(std::move(path)),
      label_(std::move(label)),
      interval_(interval),
      warn_(std::move(warn)),
      note_(std::move(note)),
      processes_(processes) {
  if (processes != nullptr) label_.format = shared_checkpoint_format;
  schedule(0);
}

bool CheckpointFile::file_exists() const {
  lm::Communicator& processes = lm::or_alone(processes_);
  bool found = false;
  leave_to_first(processes, [&] { found = exists(path_); });
  return processes.any(found);
}

std::pair<CheckpointLabel, Checkpoint> CheckpointFile::read() const {
  lm::Communicator& processes = lm::or_alone(processes_);
  std::ifstream file;
  std::uint64_t length = 0;
  CheckpointHead head;
  agree_on(processes, [&] {
    if (is_other(path_) || is_directory(path_)) throw InputError("it is not an ordinary file");
    file.open(path_, std::ios::binary);
    if (!file) throw InputError(std::strerror(errno));
    length = file_size(path_);
    head = read_checkpoint(file, length, processes_ != nullptr);
    // The label is the first process's, and the others may have another back end.
    if (const auto cause = difference(head.label.job, label_.job); cause && processes.rank() == 0)
      throw InputError(fmt::format("it belongs to another job: {}", *cause));
  });
  if (processes_ == nullptr) return {head.label, std::move(head.checkpoint)};
  if (processes.min(head.sum) != processes.max(head.sum))
    throw InputError("the processes do not all see the same file under that name");
  std::pair<CheckpointLabel, Checkpoint> found{head.label, {}};
  agree_on(processes,
           [&] { found.second = read_own_parcels(file, length, std::move(head), processes); });
  return found;
}

void CheckpointFile::write(const Checkpoint& checkpoint) const {
  if (processes_ == nullptr) {
    return lm::write_stream(
        path_, [&](std::ostream& out) { write_checkpoint(out, label_, checkpoint); },
        lm::Flush::to_disk);
  }
  write_together(
      path_, *processes_,
      [&](Sections& file) { write_shared_checkpoint(file, *processes_, label_, checkpoint); },
      lm::Flush::to_disk);
}

std::optional<Checkpoint> CheckpointFile::take() {
  if (!file_exists()) return std::nullopt;
  std::pair<CheckpointLabel, Checkpoint> found;
  try {
    found = read();
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
  auto& [label, checkpoint] = found;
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

bool CheckpointFile::due() {
  return lm::or_alone(processes_).any((asked_ = clock_.seconds()) >= next_);
}

void CheckpointFile::save(const Checkpoint& checkpoint, bool last) {
  try {
    write(checkpoint);
    own_ = true;
    failing_ = false;
  } catch (const std::runtime_error& error) {
    const std::string message =
        fmt::format("{}; {}", error.what(),
                    file_exists() ? "it keeps an earlier checkpoint" : "there is no checkpoint");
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
  if (!own_ || lm::or_alone(processes_).rank() > 0) return;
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
