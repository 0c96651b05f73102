// What the tests of the files that processes write have in common.
#pragma once

#include <map>

#include "tests/support/scratch.hpp"
#include "tests/support/thread_processes.hpp"

namespace grainpack::test {

using FileTexts = std::map<std::string, std::string>;

/// The bytes of all files under a folder, by name. A folder has none.
inline FileTexts texts_in(const Scratch& scratch) {
  FileTexts texts;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.folder())) {
    const std::string name = entry.path().lexically_relative(scratch.folder());
    texts[name] = entry.is_directory() ? "" : scratch.read(name);
  }
  return texts;
}

/// Runs work that must throw this error on all processes, with one message, which it returns.
template <class Error>
std::string message_on_all(int count, const std::function<void(lm::Communicator&)>& work) {
  std::vector<std::string> messages(count);
  on_processes(count, [&](lm::Communicator& processes) {
    try {
      work(processes);
    } catch (const Error& error) {
      messages[processes.rank()] = error.what();
    }
  });
  EXPECT_THAT(messages, testing::Each(messages.front()));
  return messages.front();
}

}  // namespace grainpack::test
