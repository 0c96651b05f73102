#include "analysis/core/profile_json.hpp"
#include "analysis/core/profile_report.hpp"
#include "analysis/meparalel.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace meparalel {

Report::Report(Profile profile) : profile_(std::make_shared<Profile>(std::move(profile))) {}

std::string Report::text() const { return to_text(*profile_); }
std::string Report::json() const { return to_json(*profile_); }
std::string Report::html() const { return to_html(*profile_); }
std::string Report::perfetto() const { return to_perfetto(*profile_); }

void Report::save(const std::filesystem::path& path) const {
  std::string extension = path.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (extension != ".json" && extension != ".html") {
    throw std::runtime_error(path.string() + ": a profile's name must end in .json or .html");
  }
  lm::write_text(path, extension == ".json" ? json() : html());
}

}  // namespace meparalel
