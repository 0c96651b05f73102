#include "dem/run/run_profile.hpp"

#include "dem/model/text.hpp"
#include "dem/options/values.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

RunProfile::RunProfile(const Settings& settings) : settings_(settings) {
  const bool counters = is_on(settings, "counters");
  if (settings.find("profile") == nullptr && settings.find("trace") == nullptr && !counters) return;
  const Setting* backend = settings.find("backend");
  const std::string asked = backend != nullptr ? lower_case(backend->text()) : "auto";
  profiler_.emplace(meparalel::ProfilerOptions{
      .title = "grainpack pack", .gpu = asked != "cpu" && asked != "serial", .counters = counters});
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
}

void RunProfile::watch(lm::Executor& exec) {
  if (!profiler_) return;
  exec.set_observer(observer());
  profiler_->runs_on(exec.backend() == lm::Backend::cuda, exec.threads());
}

void RunProfile::note_result(const PackingReport& report) {
  if (!profiler_) return;
  const double count = report.packing.grains.size();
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
  for (const auto& [path, form] : files_) write(path, form);
}

void RunProfile::write(const std::filesystem::path& path, Form form) {
  const std::string text = (report().*form)();
  lm::write_text(path, text);
}

std::string RunProfile::text() { return profiler_ ? report().text() : ""; }

const meparalel::Report& RunProfile::report() {
  if (!report_) report_ = profiler_->finish();
  return *report_;
}

}  // namespace grainpack
