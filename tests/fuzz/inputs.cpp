#include "tests/fuzz/inputs.hpp"

#include <zip.h>

#include <algorithm>

#include "dem/model/text.hpp"
#include "tests/support/gzip.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

const Scratch& input_folder() {
  static const Scratch folder;
  return folder;
}

}  // namespace

Mode::Mode(std::string_view line) : words_(split(line, ' ')) {}

bool Mode::has(std::string_view word) const {
  return !word.empty() && std::ranges::find(words_, word) != words_.end();
}

std::optional<std::string> Mode::value(std::string_view key) const {
  for (const std::string_view word : words_) {
    if (word.starts_with(std::string(key) + '=')) return std::string(word.substr(key.size() + 1));
  }
  return std::nullopt;
}

InputFile Mode::write(std::string_view name, std::string_view bytes) const {
  const std::string full_name = std::string(name) + (has("gzip") || has("gzipped") ? ".gz" : "");
  const std::string content(bytes);
  InputFile file(input_folder().write(full_name, has("gzip") ? gzipped(content) : content));
  for (const char* encoding : {"utf-16", "cp1252", "shift_jis"}) {
    if (has(encoding)) file.encoding = encoding;
  }
  return file;
}

std::string zipped(std::string_view parts) {
  const std::filesystem::path path = input_folder() / "parts.zip";
  std::filesystem::remove(path);
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  if (archive == nullptr) throw std::runtime_error("cannot make " + path.string());
  while (parts.starts_with('@')) {
    const std::string name(take_line(parts).substr(1));
    const std::size_t end = parts.find("\n@");
    const std::string_view part = parts.substr(0, end == parts.npos ? end : end + 1);
    parts.remove_prefix(part.size());
    zip_source_t* source = zip_source_buffer(archive, part.data(), part.size(), 0);
    const zip_int64_t index = zip_file_add(archive, name.c_str(), source, ZIP_FL_OVERWRITE);
    if (index < 0) zip_source_free(source);
    // Packing would take most of the time.
    if (index >= 0) zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
  }
  if (zip_close(archive) != 0) zip_discard(archive);
  return exists(path) ? input_folder().read("parts.zip") : "";
}

}  // namespace grainpack::test
