#include "dem/files/shared_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "dem/job/agreement.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {
namespace {

/// Hands on what is written to it in blocks. One growing string would take up to thrice the room.
class BlockBuffer final : public std::streambuf {
 public:
  using Take = std::function<void(std::string)>;

  static void run(const Sections::Fill& fill, const Take& take) {
    BlockBuffer buffer(take);
    std::ostream out(&buffer);
    out.exceptions(std::ios::badbit);
    fill(out);
    if (!buffer.block_.empty()) take(std::move(buffer.block_));
  }

 private:
  /// Several stripes of a parallel file system, and little beside a process's grains.
  static constexpr std::size_t block_bytes = 8 << 20;

  explicit BlockBuffer(const Take& take) : take_(take) { block_.reserve(block_bytes); }

  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    for (std::string_view rest(bytes, count); !rest.empty();) {
      const std::string_view fitting = rest.substr(0, block_bytes - block_.size());
      block_ += fitting;
      rest.remove_prefix(fitting.size());
      if (block_.size() < block_bytes) break;
      take_(std::exchange(block_, {}));
      block_.reserve(block_bytes);
    }
    return count;
  }

  int_type overflow(int_type byte) override {
    const char letter = traits_type::to_char_type(byte);
    if (byte != traits_type::eof()) xsputn(&letter, 1);
    return 0;
  }

  const Take& take_;
  std::string block_;
};

class StreamSections final : public Sections {
 public:
  explicit StreamSections(std::ostream& out) : out_(out) {}

  void add_once(std::string_view text) override { out_ << text; }
  void add_parts(const Fill& fill, std::optional<Index> /*bytes*/) override { fill(out_); }

 private:
  std::ostream& out_;
};

class SharedDraft final : public Sections {
 public:
  SharedDraft(const std::filesystem::path& path, lm::Communicator& processes, lm::Flush flush)
      : path_(path),
        processes_(processes),
        // A file server may tell of a full disk only when the bytes reach it.
        to_disk_(flush == lm::Flush::to_disk ||
                 processes.place().size_on_machine < processes.size()) {
    step([&] {
      if (processes.rank() == 0) draft_.emplace(path).fill([](std::ostream&) {});
    });
    const std::string name = processes.broadcast(draft_ ? draft_->path().filename().string() : "");
    step([&] {
      if (!draft_) draft_.emplace(path, name);
      if (std::fstream(draft_->path(), std::ios::in | std::ios::out)) return;
      if (errno != ENOENT) throw std::system_error(errno, std::generic_category());
      throw std::runtime_error(fmt::format(
          "cannot write {}: process {} does not see the same folder as process 0; with --mpi, name "
          "a folder that all the machines share",
          path.string(), processes.rank()));
    });
  }

  void add_once(std::string_view text) override {
    if (processes_.rank() > 0) text = {};
    add_parts([&](std::ostream& out) { out << text; }, std::ssize(text));
  }

  void add_parts(const Fill& fill, std::optional<Index> bytes) override {
    std::vector<std::string> held;
    Index own = bytes.value_or(0);
    if (!bytes) {
      step([&] {
        BlockBuffer::run(fill, [&](std::string block) {
          own += std::ssize(held.emplace_back(std::move(block)));
        });
      });
    }
    const Index start = end_ + processes_.sum_before(own);
    end_ += processes_.sum(own);
    Index next = start;
    step([&] {
      const auto put = [&](const std::string& block) {
        processes_.write_at(draft_->path(), next, block, to_disk_);
        next += std::ssize(block);
      };
      if (bytes) BlockBuffer::run(fill, put);
      std::ranges::for_each(held, put);
    });
    LM_EXPECT(next == start + own);
  }

  void commit() {
    step([&] {
      if (processes_.rank() == 0) draft_->commit();
    });
  }

 private:
  void step(const std::function<void()>& work) { agree_on_writing(path_, processes_, work); }

  const std::filesystem::path& path_;
  lm::Communicator& processes_;
  bool to_disk_;
  /// Every process knows it, so that it goes even if the first is killed.
  std::optional<lm::Draft> draft_;
  Index end_ = 0;
};

}  // namespace

void write_together(const std::filesystem::path& path, lm::Communicator& processes,
                    const std::function<void(Sections&)>& write, lm::Flush flush) {
  SharedDraft draft(path, processes, flush);
  write(draft);
  draft.commit();
}

void write_sections(const std::filesystem::path& path, const Packing& packing,
                    const std::function<void(Sections&)>& write) {
  if (packing.part) return write_together(path, packing.processes(), write);
  lm::write_stream(path, [&](std::ostream& out) {
    StreamSections sections(out);
    write(sections);
  });
}

void agree_on_writing(const std::filesystem::path& path, lm::Communicator& processes,
                      const std::function<void()>& step) {
  agree_on(processes, [&] {
    const auto failure = [&](std::string_view cause) {
      return std::runtime_error(fmt::format("cannot write {}: {}", path.string(), cause));
    };
    try {
      step();
    } catch (const std::system_error& error) {
      throw failure(error.code().message());
    } catch (const std::bad_alloc&) {
      throw failure("out of memory");
    }
  });
}

void check_folder_is_shared(const std::filesystem::path& path, lm::Communicator& processes) {
  try {
    const SharedDraft trial(path, processes, lm::Flush::lazily);
  } catch (const AgreedFailure& failure) {
    throw InputError(failure.what());
  }
}

}  // namespace grainpack
