// What is read of machine code, against the source that it was compiled from.
#ifdef MEPARALEL_HAS_CUPTI
#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "analysis/cupti/code/modules.hpp"
#include "analysis/cupti/code/sass.hpp"

namespace meparalel {
namespace {

using testing::Contains;
using testing::Not;

std::string bytes_in(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return bytes.str();
}

std::string cubin_for(const std::string& chip) {
  return bytes_in(CUBIN_DIR "/marked_lines_" + chip + ".cubin");
}

/// The words after "is:", "not:" or "awaits:" in a line's comment.
std::vector<std::string> words_after(const std::string& line, const std::string& key) {
  const std::size_t at = line.find(" " + key + ": ");
  if (at == std::string::npos) return {};
  const std::string rest = line.substr(at + key.size() + 3);
  std::istringstream list(rest.substr(0, rest.find(';')));
  std::vector<std::string> words;
  for (std::string word; std::getline(list >> std::ws, word, ',');) words.push_back(word);
  return words;
}

class MachineCode : public testing::TestWithParam<const char*> {};

TEST_P(MachineCode, HasEachKindOfInstructionOnItsLineAndFindsTheLoadsThatItAwaits) {
  std::map<int, std::set<std::string_view>> kinds;
  std::map<int, std::set<std::string_view>> awaited;
  for (const auto& [symbol, function] : functions_in(cubin_for(GetParam()))) {
    const std::vector<Instruction> code = decode(function.code, true);
    for (std::size_t k = 0; k < code.size(); ++k) {
      const SourceLine source = function.source_at(k * instruction_bytes);
      ASSERT_THAT(source.file, testing::EndsWith("marked_lines.cu")) << symbol;
      kinds[source.line].insert(opcode_names[static_cast<int>(code[k].opcode)]);
      for (const std::size_t cause : causes_of(code, k, Stall::memory))
        if (cause != k)
          awaited[source.line].insert(opcode_names[static_cast<int>(code[cause].opcode)]);
    }
  }
  std::ifstream source(GRAINPACK_SOURCE_DIR "/tests/profiler/device/marked_lines.cu");
  int number = 0;
  int marks = 0;
  for (std::string line; std::getline(source, line);) {
    number += 1;
    for (const std::string& kind : words_after(line, "is")) {
      EXPECT_THAT(kinds[number], Contains(kind)) << line;
      marks += 1;
    }
    for (const std::string& kind : words_after(line, "not"))
      EXPECT_THAT(kinds[number], Not(Contains(kind))) << line;
    for (const std::string& kind : words_after(line, "awaits"))
      EXPECT_THAT(awaited[number], Contains(kind)) << line;
  }
  EXPECT_GT(marks, 15);
}

TEST_P(MachineCode, ChargesASubroutineOfTheToolkitToItsCall) {
  const std::string cubin = cubin_for(GetParam());
  const Function function = functions_in(cubin).at("powers");
  ASSERT_FALSE(function.subroutines.empty());
  std::vector<PcSample> samples;
  for (std::size_t at = 0; at < function.code.size(); at += instruction_bytes)
    samples.push_back({1, "powers", at, Stall::issuing, 1});
  Modules modules;
  modules.add(1, cubin);
  const Lines lines = modules.lines_of(samples, 32);
  const std::string source =
      bytes_in(GRAINPACK_SOURCE_DIR "/tests/profiler/device/marked_lines.cu");
  const auto marked =
      1 + std::count(source.begin(), source.begin() + source.find("takes: all fp64"), '\n');
  const LineCost hottest = std::ranges::max(lines, {}, &LineCost::total);
  EXPECT_EQ(hottest.source.line, marked);
  EXPECT_EQ(hottest[Opcode::fp64], sum_of(lines)[Opcode::fp64]);
}

INSTANTIATE_TEST_SUITE_P(Chips, MachineCode, testing::Values("75", "86", "90", "120"));

TEST(Modules, KeepEverySampleWhateverTheCubinHolds) {
  std::mt19937 random(5);
  const std::string whole = cubin_for("90");
  for (int round = 0; round < 200; ++round) {
    std::string cubin = whole;
    if (round % 4 == 1) cubin.resize(random() % whole.size());
    for (int k = 0; k < round % 4 * 3; ++k)
      cubin[random() % cubin.size()] = static_cast<char>(random());
    Modules modules;
    modules.add(1, cubin);
    std::vector<PcSample> samples(50);
    for (PcSample& sample : samples) {
      sample = {random() % 2, "atomics", 16 * (random() % 60),
                static_cast<Stall>(random() % stall_names.size()), 2};
    }
    const Lines lines = modules.lines_of(samples, 32);
    ASSERT_NEAR(sum_of(lines).total(), 100, 1e-9);
    if (round % 4 == 0) ASSERT_GT(lines.size(), 3);
  }
}

}  // namespace
}  // namespace meparalel
#endif
