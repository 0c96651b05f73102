// One checkpoint file for all the processes of a job.
#include <random>

#include "dem/io/checkpoint/checkpoint_file.hpp"
#include "tests/processes/shared_files.hpp"
#include "tests/support/file_size_cap.hpp"

namespace grainpack::test {
namespace {

using testing::HasSubstr;
using Parcels = decltype(Checkpoint::parcels);

class SharedCheckpoint : public testing::Test {
 protected:
  static constexpr std::size_t most_array_bytes = 40;

  CheckpointFile file_for(lm::Communicator* processes, const std::string& seed = "1",
                          double interval = 0) {
    const Warn unheard = [](const std::string&) {};
    const Warn warn = [this, processes](const std::string& text) {
      if (lm::or_alone(processes).rank() == 0) warnings += text;
    };
    return {scratch / "bed.ckpt", {"1.0", {{"seed", seed}}}, interval, warn, unheard, processes};
  }

  /// The second of any processes has no parcels, and the others differ in their number.
  static Checkpoint checkpoint_of(int rank, int parcels_each) {
    Checkpoint checkpoint{"compress", {{"run.start", 2}}, {{"costs", std::vector<std::byte>(16)}}};
    std::mt19937 random(rank);
    checkpoint.parcels.resize(rank == 1 ? 0 : parcels_each * (1 + rank % 3));
    for (auto& parcel : checkpoint.parcels) {
      for (const char* name : {"ids", "grains"}) {
        parcel[name].resize(random() % most_array_bytes);
        for (std::byte& byte : parcel[name]) byte = static_cast<std::byte>(random());
      }
    }
    return checkpoint;
  }

  void save(int count, int parcels_each) {
    on_processes(count, [&](lm::Communicator& processes) {
      file_for(&processes).save(checkpoint_of(processes.rank(), parcels_each), true);
    });
  }

  std::string refusal_on(int count, const std::string& seed = "1") {
    return message_on_all<InputError>(
        count, [&](lm::Communicator& processes) { file_for(&processes, seed).take(); });
  }

  Scratch scratch;
  std::string warnings;
};

TEST_F(SharedCheckpoint, GivesEachParcelToOneProcessInOrder) {
  for (const auto& [writers, parcels_each] : {std::pair(1, 1), {1, 30}, {2, 0}, {3, 20}, {8, 5}}) {
    save(writers, parcels_each);
    Parcels all;
    for (int rank = 0; rank < writers; ++rank)
      std::ranges::copy(checkpoint_of(rank, parcels_each).parcels, std::back_inserter(all));
    for (const int readers : {1, 2, 3, 8}) {
      std::vector<Checkpoint> taken(readers);
      on_processes(readers, [&](lm::Communicator& processes) {
        taken[processes.rank()] = file_for(&processes).take().value();
      });
      Parcels found;
      std::vector<std::size_t> bytes(readers);
      for (int rank = 0; rank < readers; ++rank) {
        Checkpoint expected = checkpoint_of(rank, parcels_each);
        if (readers != writers) expected.parcels = taken[rank].parcels;
        EXPECT_TRUE(taken[rank] == expected) << writers << " to " << readers;
        // The manual gives the bytes round two arrays of these names.
        constexpr std::size_t frame = 12 + 2 * 16 + 9;
        for (auto& parcel : taken[rank].parcels) {
          bytes[rank] += frame + parcel["ids"].size() + parcel["grains"].size();
          found.push_back(parcel);
        }
        if (readers == writers || rank < readers - 1) continue;
        EXPECT_LE(std::ranges::max(bytes) - std::ranges::min(bytes),
                  2 * (frame + 2 * most_array_bytes));
      }
      EXPECT_TRUE(found == all) << writers << " to " << readers;
    }
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(SharedCheckpoint, IsRefusedOnAllWhereverItIsDamaged) {
  save(3, 1);
  const std::string whole = scratch.read("bed.ckpt");
  for (std::size_t at = 0; at < whole.size(); at += 7) {
    std::string changed = whole;
    changed[at] ^= 4;
    for (const std::string& damaged : {changed, whole.substr(0, at)}) {
      scratch.write("bed.ckpt", damaged);
      ASSERT_THAT(refusal_on(2 + at % 2), HasSubstr("cannot resume from")) << "at byte " << at;
    }
  }
}

TEST_F(SharedCheckpoint, BelongsToItsJobAndToMpi) {
  save(2, 1);
  EXPECT_THAT(refusal_on(3, "2"), HasSubstr("its seed is 1, and this job's is 2"));
  EXPECT_THAT([&] { file_for(nullptr).take(); }, Refuses("it was made with --mpi"));
  file_for(nullptr).save(checkpoint_of(0, 0), true);
  EXPECT_THAT(refusal_on(2), HasSubstr("it was made without --mpi"));
}

TEST_F(SharedCheckpoint, IsDueOnAllOrOnNone) {
  on_processes(3, [&](lm::Communicator& processes) {
    EXPECT_FALSE(file_for(&processes, "1", 1e9).due());
    EXPECT_TRUE(file_for(&processes, "1", processes.rank() == 2 ? 0 : 1e9).due());
    EXPECT_FALSE(file_for(&processes).take());
  });
}

TEST_F(SharedCheckpoint, StaysWholeWhenTheLastProcessFindsNoRoom) {
  save(3, 2);
  const FileTexts before = texts_in(scratch);
  std::optional<FileSizeCap> cap(std::in_place, before.at("bed.ckpt").size() - 1);
  const std::string message =
      message_on_all<std::runtime_error>(3, [&](lm::Communicator& processes) {
        CheckpointFile file = file_for(&processes);
        file.save(checkpoint_of(processes.rank(), 2), false);
        file.save(checkpoint_of(processes.rank(), 2), true);
      });
  cap.reset();
  EXPECT_THAT(warnings, HasSubstr("File too large; it keeps an earlier checkpoint"));
  EXPECT_THAT(message, HasSubstr("the run was stopped, but cannot write"));
  EXPECT_TRUE(texts_in(scratch) == before);
}

TEST_F(SharedCheckpoint, IsRemovedByTheFirstProcessAlone) {
  save(2, 1);
  for (const int remover : {1, 0}) {
    on_processes(2, [&](lm::Communicator& processes) {
      CheckpointFile file = file_for(&processes);
      file.take();
      if (processes.rank() == remover) file.remove();
    });
    EXPECT_EQ(exists(scratch / "bed.ckpt"), remover != 0);
  }
}

}  // namespace
}  // namespace grainpack::test
