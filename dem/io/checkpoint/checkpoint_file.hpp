#pragma once

#include <filesystem>

#include "dem/io/checkpoint/encoding.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {

/// The file of `--checkpoint`. With processes, `take`, `due` and `save` are collective, and end
/// alike on all.
class CheckpointFile final : public CheckpointStore {
 public:
  /// Without an `interval` in seconds, checkpoints grow rarer as the run goes on.
  CheckpointFile(std::filesystem::path path, CheckpointLabel label, std::optional<double> interval,
                 Warn warn, Warn note, lm::Communicator* processes = nullptr);

  /// Throws InputError if the file is there, and is not a whole checkpoint of this job.
  std::optional<Checkpoint> take() override;
  bool due() override;
  /// A failure is only a warning while the run can go on.
  void save(const Checkpoint& checkpoint, bool last) override;
  InputError refusal(std::string_view cause) const override;

  /// For when the job has ended. A file that this run neither took nor saved stays.
  void remove() const;

 private:
  bool file_exists() const;
  /// Throws InputError with the bare cause.
  std::pair<CheckpointLabel, Checkpoint> read() const;
  void write(const Checkpoint& checkpoint) const;
  void schedule(double saving_seconds);

  std::filesystem::path path_;
  CheckpointLabel label_;
  std::optional<double> interval_;
  Warn warn_;
  Warn note_;
  lm::Communicator* processes_;
  lm::Stopwatch clock_;
  double next_ = 0;
  double asked_ = 0;
  bool failing_ = false;
  bool own_ = false;
};

}  // namespace grainpack
