// What changed between two profiles: A before, and B after.
#pragma once

#include "analysis/core/profile.hpp"

namespace meparalel {

enum class Verdict { same, faster, slower, gone, added };

constexpr std::string_view name(Verdict verdict) {
  constexpr std::array names{"same", "faster", "slower", "gone", "new"};
  return names[static_cast<int>(verdict)];
}

struct TimeChange {
  /// The stage's names. One is empty, and its time absent, if that run lacks it.
  std::string name_a;
  std::string name_b;
  double seconds_a = absent;
  double seconds_b = absent;
  /// A change of no more than this many seconds may be chance.
  double noise = 0;

  Verdict verdict() const;
};

enum class Fate { gone, smaller, remains, added };

constexpr std::string_view name(Fate fate) {
  constexpr std::array names{"gone", "smaller", "remains", "new"};
  return names[static_cast<int>(fate)];
}

/// What became of one rule's findings in one stage.
struct Outcome {
  std::string rule;
  /// Empty for the whole run.
  std::string stage;
  Fate fate = Fate::remains;
  /// For those that are gone or smaller: the saving that the rule promised for what was mended,
  /// and its share of what the whole run saved.
  double predicted_seconds = absent;
  double actual_seconds = absent;
  /// The saving that B still promises.
  double left_seconds = absent;
};

struct ComparedRun {
  std::string label;
  std::string title;
  std::string processor;
  Method method = Method::timers;
  std::size_t runs = 1;
  Provenance provenance;
};

struct Warning {
  /// "processor", "method", or a key of `Trace::quality`.
  std::string about;
  std::string text;
};

struct Difference {
  ComparedRun a;
  ComparedRun b;
  std::vector<Warning> warnings;
  /// How the noise was found, in sentences.
  std::string noise_rule;
  TimeChange run;
  /// A's stages, and then those that only B has.
  std::vector<TimeChange> stages;
  std::vector<Outcome> outcomes;

  /// Of the whole of A, if it saved these seconds and nothing else changed.
  double speedup_from(double seconds) const { return run.seconds_a / (run.seconds_a - seconds); }
};

Difference compare(const Profile& a, const Profile& b, std::string label_a = "A",
                   std::string label_b = "B");

std::string to_text(const Difference& difference);
std::string to_json(const Difference& difference);
std::string to_html(const Difference& difference);

/// A time in one profile, and what is known of how far it moves between runs of the program.
struct RunTime {
  double seconds = absent;
  /// By a fixed rule, for a single run.
  double usual_noise = 0;
  /// The standard deviation over the runs, if there are several.
  double deviation = absent;
  std::size_t runs = 1;
};

RunTime time_of(const Profile& profile);
RunTime time_of(const Profile& profile, const StageProfile& stage);
/// The factor of a standard error that gives a 95% confidence interval. It takes 1 degree or more.
double student_t(std::size_t degrees_of_freedom);
/// The difference that chance may make between two times, in seconds.
double noise_between(const RunTime& a, const RunTime& b);
std::string noise_rule(const Trace& a, const Trace& b);

/// The processor that computed, as exactly as the trace names it.
std::string processor_of(const Trace& trace);

/// Whether two runs did the same work, and were measured alike.
std::vector<Warning> warnings_between(const Trace& a, const Trace& b);

}  // namespace meparalel
