#include "analysis/core/compare/difference.hpp"

#include <algorithm>

namespace meparalel {
namespace {

/// The stages of `own` that `other` lacks, and that are called `kernel` but for template arguments.
std::vector<const StageProfile*> lone_variants(const Profile& own, const Profile& other,
                                               std::string_view kernel) {
  const auto stem = [](std::string_view name) { return name.substr(0, name.find('<')); };
  std::vector<const StageProfile*> variants;
  for (const StageProfile& stage : own.stages) {
    if (stem(stage.name) == stem(kernel) && other.find(stage.name) == nullptr) {
      variants.push_back(&stage);
    }
  }
  return variants;
}

const StageProfile* counterpart(const StageProfile& stage, const Profile& a, const Profile& b) {
  if (const StageProfile* namesake = b.find(stage.name)) return namesake;
  const auto variants = lone_variants(b, a, stage.name);
  const bool is_clear = variants.size() == 1 && lone_variants(a, b, stage.name).size() == 1;
  return is_clear ? variants.front() : nullptr;
}

TimeChange change_between(const RunTime& a, const RunTime& b, std::string name_a = "",
                          std::string name_b = "") {
  return {std::move(name_a), std::move(name_b), a.seconds, b.seconds, noise_between(a, b)};
}

std::vector<TimeChange> pair_stages(const Profile& a, const Profile& b) {
  std::vector<TimeChange> changes;
  for (const StageProfile& before : a.stages) {
    const StageProfile* after = counterpart(before, a, b);
    changes.push_back(after != nullptr ? change_between(time_of(a, before), time_of(b, *after),
                                                        before.name, after->name)
                                       : change_between(time_of(a, before), {}, before.name));
  }
  for (const StageProfile& after : b.stages) {
    if (std::ranges::count(changes, after.name, &TimeChange::name_b) > 0) continue;
    changes.push_back(change_between({}, time_of(b, after), "", after.name));
  }
  return changes;
}

/// The work of the stages that are gone may have moved to the new ones, and is charged with them.
double saving_in(const TimeChange& change, const std::vector<TimeChange>& stages) {
  if (change.verdict() != Verdict::gone) return change.seconds_a - change.seconds_b;
  double gone = 0;
  double added = 0;
  for (const TimeChange& stage : stages) {
    if (stage.verdict() == Verdict::gone) gone += stage.seconds_a;
    if (stage.verdict() == Verdict::added) added += stage.seconds_b;
  }
  return change.seconds_a * (1 - added / gone);
}

/// One finding for each rule and stage.
std::vector<Finding> merged_findings(const Profile& profile) {
  std::vector<Finding> merged;
  for (const Finding& finding : profile.findings) {
    const auto earlier = std::ranges::find_if(merged, [&](const Finding& other) {
      return other.rule == finding.rule && other.stage == finding.stage;
    });
    if (earlier == merged.end()) {
      merged.push_back(finding);
    } else {
      earlier->saved_seconds += finding.saved_seconds;
    }
  }
  return merged;
}

/// A cost can move to another stage, so only the whole run tells what was saved. That is shared
/// among the stages with mended findings, as they saved by their own times.
void judge_by_whole_run(std::vector<Outcome>& outcomes, const TimeChange& run) {
  std::map<std::string, double> by_stage;
  for (const Outcome& outcome : outcomes) {
    if (known(outcome.actual_seconds) && !outcome.stage.empty())
      by_stage[outcome.stage] = std::max(outcome.actual_seconds, 0.0);
  }
  double all = 0;
  for (const auto& stage : by_stage) all += stage.second;
  for (Outcome& outcome : outcomes) {
    if (!known(outcome.actual_seconds)) continue;
    const double share = outcome.stage.empty() ? 1
                         : all > 0             ? by_stage[outcome.stage] / all
                                               : 1.0 / by_stage.size();
    outcome.actual_seconds = share * (run.seconds_a - run.seconds_b);
  }
}

std::vector<Outcome> follow_findings(const Profile& a, const Profile& b, const Difference& times) {
  const auto change_of = [&](const std::string& stage, auto name) -> const TimeChange& {
    const auto found = std::ranges::find(times.stages, stage, name);
    return stage.empty() || found == times.stages.end() ? times.run : *found;
  };
  std::vector<Finding> later = merged_findings(b);
  std::vector<Outcome> outcomes;
  for (const Finding& finding : merged_findings(a)) {
    const TimeChange& change = change_of(finding.stage, &TimeChange::name_a);
    const auto again = std::ranges::find_if(later, [&](const Finding& other) {
      const TimeChange& there = change_of(other.stage, &TimeChange::name_b);
      const bool moved = change.verdict() == Verdict::gone && there.verdict() == Verdict::added;
      return other.rule == finding.rule &&
             (&there == &change || moved || finding.stage.empty() || other.stage.empty());
    });
    Outcome& outcome = outcomes.emplace_back(Outcome{finding.rule, finding.stage, Fate::gone});
    double mended = finding.saved_seconds;
    if (again != later.end()) {
      outcome.left_seconds = again->saved_seconds;
      mended -= again->saved_seconds;
      outcome.fate = mended > change.noise ? Fate::smaller : Fate::remains;
      later.erase(again);
    }
    if (outcome.fate == Fate::remains) continue;
    outcome.predicted_seconds = mended;
    outcome.actual_seconds = saving_in(change, times.stages);
  }
  for (const Finding& finding : later) {
    outcomes.push_back({.rule = finding.rule,
                        .stage = finding.stage,
                        .fate = Fate::added,
                        .left_seconds = finding.saved_seconds});
  }
  judge_by_whole_run(outcomes, times.run);
  return outcomes;
}

}  // namespace

Verdict TimeChange::verdict() const {
  if (!known(seconds_b)) return Verdict::gone;
  if (!known(seconds_a)) return Verdict::added;
  if (std::abs(seconds_b - seconds_a) <= noise) return Verdict::same;
  return seconds_b < seconds_a ? Verdict::faster : Verdict::slower;
}

Difference compare(const Profile& a, const Profile& b, std::string label_a, std::string label_b) {
  Difference difference{.a = {std::move(label_a), a.trace.title, processor_of(a.trace),
                              a.trace.method, time_of(a).runs, provenance_of(a.trace)},
                        .b = {std::move(label_b), b.trace.title, processor_of(b.trace),
                              b.trace.method, time_of(b).runs, provenance_of(b.trace)},
                        .warnings = warnings_between(a.trace, b.trace),
                        .noise_rule = noise_rule(a.trace, b.trace),
                        .run = change_between(time_of(a), time_of(b)),
                        .stages = pair_stages(a, b)};
  difference.outcomes = follow_findings(a, b, difference);
  return difference;
}

}  // namespace meparalel
