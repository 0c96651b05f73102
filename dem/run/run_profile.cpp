#include "dem/run/run_profile.hpp"

#include "analysis/core/profile_json.hpp"
#include "analysis/profiler/process_survey.hpp"
#include "dem/job/agreement.hpp"
#include "dem/job/whole_bed.hpp"
#include "dem/model/text.hpp"
#include "dem/options/values.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

RunProfile::RunProfile(const Settings& settings, lm::Communicator* processes)
    : settings_(settings),
      processes_(processes),
      is_asked_for_(settings.find("profile") != nullptr || settings.find("trace") != nullptr ||
                    is_on(settings, "counters")) {
  const bool counters = is_on(settings, "counters");
  if (counters && lm::or_alone(processes).size() > 1) {
    forbid(settings, "counters",
           "counting replays kernels while the other processes wait or use the GPU; leave it out, "
           "or run one process");
  }
  if (!is_asked_for_) return;
  const Setting* backend = settings.find("backend");
  const std::string asked = backend != nullptr ? lower_case(backend->text()) : "auto";
  if (lm::or_alone(processes).rank() == 0) {
    profiler_.emplace(meparalel::ProfilerOptions{.title = "grainpack pack",
                                                 .gpu = asked != "cpu" && asked != "serial",
                                                 .counters = counters});
  }
  if (processes == nullptr) return;
  // All start anew together, or the first one's loading of CUPTI would pass for imbalance.
  processes->any(true);
  processes->traffic = {};
  elapsed_ = {};
  if (profiler_) profiler_->runs_among(*processes);
}

void RunProfile::add_outputs(Outputs& outputs) {
  const auto add = [&](const std::filesystem::path& file, Form form) {
    outputs.add(file, [this, form](const std::filesystem::path& path) { write(path, form); });
    files_.emplace_back(file, form);
  };
  if (const Setting* files = settings_.find("profile")) {
    for (const std::string& file : files->values) {
      const std::string extension = lower_case(std::filesystem::path(file).extension().string());
      if (extension != ".html" && extension != ".json") {
        files->refuse("the name must end in .html or .json");
      }
      add(files->folder / file,
          extension == ".html" ? &meparalel::Report::html : &meparalel::Report::json);
    }
  }
  if (const Setting* file = settings_.find("trace"))
    add(file->path(), &meparalel::Report::perfetto);
  if (const Setting* file = settings_.find("resources")) {
    if (file->text() == "-") file->refuse("name a file");
    outputs.check(file->path());
  }
}

void RunProfile::watch(lm::Executor& exec) {
  solve_start_ = elapsed_.seconds();
  communication_before_solve_ = meparalel::communication_of(lm::or_alone(processes_)).seconds();
  if (!profiler_) return;
  exec.set_observer(observer());
  profiler_->runs_on(exec.backend() == lm::Backend::cuda, exec.threads());
}

void RunProfile::note_solved() {
  const double communication = meparalel::communication_of(lm::or_alone(processes_)).seconds();
  solve_communication_share_ =
      (communication - communication_before_solve_) / (elapsed_.seconds() - solve_start_);
}

void RunProfile::note_result(const PackingReport& report) {
  survey_processes();
  if (!profiler_) return;
  const double count = rows_in_bed(report.packing);
  profiler_->fact("solve_seconds", report.run.solve_seconds);
  // A row of the Jacobian belongs to two of the grains.
  if (report.run.solver == Solver::dense) profiler_->fact("nonzero_share", 2 / count);
  profiler_->quality("count", count);
  profiler_->quality("solid_fraction", report.statistics.solid_fraction);
  profiler_->quality("max_overlap", report.statistics.max_overlap);
  profiler_->quality("d50", report.statistics.d50);
  // The contacts of a free bed are a few chance ones.
  if (report.packing.state != State::free) {
    profiler_->quality("coordination", report.statistics.coordination);
  }
}

void RunProfile::write_files() {
  if (!is_asked_for_) return;
  survey_processes();
  leave_to_first(lm::or_alone(processes_), [&] {
    for (const auto& [path, form] : files_) write(path, form);
  });
}

void RunProfile::write_resources() {
  const Setting* file = settings_.find("resources");
  if (file == nullptr) return;
  lm::Communicator& processes = lm::or_alone(processes_);
  const meparalel::Resources resources{
      meparalel::survey(processes, elapsed_.seconds()),
      processes.sum(solve_communication_share_) / processes.size()};
  leave_to_first(processes, [&] { lm::write_text(file->path(), to_json(resources)); });
}

void RunProfile::survey_processes() {
  if (!is_asked_for_ || processes_ == nullptr) return;
  const meparalel::Processes all = meparalel::survey(*processes_, elapsed_.seconds());
  if (profiler_) profiler_->surveyed(all);
}

void RunProfile::write(const std::filesystem::path& path, Form form) {
  if (!profiler_) return;
  const std::string text = (report().*form)();
  lm::write_text(path, text);
}

std::string RunProfile::text() { return profiler_ ? report().text() : ""; }

const meparalel::Report& RunProfile::report() {
  if (!report_) report_ = profiler_->finish();
  return *report_;
}

}  // namespace grainpack
