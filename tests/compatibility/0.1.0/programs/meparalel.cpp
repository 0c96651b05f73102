// Written against grainpack 0.1.0, and frozen: do not edit it to make a change pass.
// It uses every public name of analysis/meparalel.hpp.
#include "analysis/meparalel.hpp"

#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>

#include "check.hpp"

namespace {

std::string contents(const char* path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

meparalel::Report record() {
  const meparalel::ProfilerOptions options{
      .title = "my_program", .gpu = false, .counters = false, .threads = 1};
  meparalel::Profiler profiler(options);
  profiler.runs_on(false, 1);
  lm::Observer* observer = &profiler;
  for (int call = 0; call < 3; ++call) {
    const lm::ScopedStage stage(observer, "my_scope", {.bytes = 1000, .flops = 100});
  }
  profiler.begin("my_pair");
  profiler.end("my_pair", {.bytes = 77});
  profiler.iterated(0.625, true, 4);
  profiler.fact("my_size", 4096);
  profiler.quality("my_error", 0.125);
  return profiler.finish();
}

}  // namespace

int main() {
  const meparalel::Report report = record();
  for (const std::string& text : {report.text(), report.json(), report.html(), report.perfetto()}) {
    CHECK(has(text, "my_scope") && has(text, "my_pair"));
  }
  const std::string json = without_blanks(report.json());
  for (const char* part : {R"("title":"my_program")", R"("calls":3)", R"("bytes":3000)",
                           R"("flops":300)", R"("bytes":77)", R"("my_size":4096)",
                           R"("my_error":0.125)", R"("method":"timers")", "0.625"}) {
    CHECK(has(json, part));
  }
  CHECK(has(report.html(), "<html") && has(report.perfetto(), "traceEvents"));

  report.save("profile.json");
  report.save("profile.html");
  CHECK(contents("profile.json") == report.json() && contents("profile.html") == report.html());
  CHECK(throws<std::runtime_error>([&] { report.save("profile.json/below.json"); }));

  // The type is opaque, but a program may pass a reference to it on.
  const meparalel::Profile& profile = report.profile();
  const meparalel::Report copy = report;
  CHECK(&copy.profile() == &profile);

  meparalel::Profiler plain;
  CHECK(has(without_blanks(plain.finish().json()), R"("title":"program")"));
  std::puts("All checks passed.");
}
