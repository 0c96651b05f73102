#include "dem/io/solvers/remarks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dem/model/text.hpp"

namespace grainpack {
namespace {

/// The versions of the remarks that grainpack adds. A bed with friction has the second, so that no
/// version reads it that would drop its tangential forces.
constexpr int remarks_format = 1;
constexpr int frictional_remarks_format = 2;
/// Of a bed whose grains are not spheres, with or without friction.
constexpr int shaped_remarks_format = 3;

/// Takes a word, or a run in quotes or brackets, off the front.
std::string_view take_item(std::string_view& text, std::string_view ends) {
  std::size_t end = 0;
  int depth = 0;
  bool quoted = false;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    if (!quoted && depth <= 0 && ends.find(c) != std::string_view::npos) break;
    if (c == '\\' && end + 1 < text.size()) ++end;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
  }
  std::string_view item = text.substr(0, end);
  text = trim(text.substr(end));
  if (item.size() >= 2 && item.front() == '"' && item.back() == '"') {
    item = item.substr(1, item.size() - 2);
  }
  return item;
}

/// The place of the key's value among the choices.
int choice(const Remarks& remarks, const std::string& key,
           const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, remarks.text(key));
  if (found == choices.end()) {
    remarks.refuse(key, fmt::format("it must be one of {}", fmt::join(choices, ", ")));
  }
  return static_cast<int>(found - choices.begin());
}

void restore_state(const Remarks& remarks, ParsedFile& parsed) {
  if (remarks.has("state")) {
    parsed.state =
        static_cast<State>(choice(remarks, "state", {state_names.begin(), state_names.end()}));
  }
  if (remarks.has("scale")) parsed.size_scale = remarks.numbers("scale", 1).front();
  if (!traits(parsed.state).bears_load && !remarks.has("material")) return;
  const std::vector<double> values = remarks.numbers("material", 4);
  parsed.material = Material{values[0], values[1], values[2], values[3]};
  if (!(values[0] > 0 && values[1] > 0 && std::abs(values[2]) < 1)) {
    remarks.refuse("material",
                   "it must hold density, Young's modulus, Poisson's ratio and gravity");
  }
  Material& material = *parsed.material;
  const auto read = [&](const std::string& key, auto& value) {
    if (remarks.has(key)) value = remarks.numbers(key, 1).front();
    if (!has_possible_contacts(material)) remarks.refuse(key, "no contact can have that");
  };
  read("friction", material.friction);
  read("wall_friction", material.wall_friction);
  read("restitution", material.restitution);
}

}  // namespace

Remarks::Remarks(const Lines& lines, std::string_view text)
    : lines_(&lines), line_number_(lines.line_number()) {
  text = trim(text);
  while (!text.empty()) {
    const std::string key = lower_case(take_item(text, " \t="));
    if (!text.starts_with('=')) continue;
    text = trim(text.substr(1));
    values_[key] = take_item(text, " \t");
  }
}

std::string Remarks::text(const std::string& key) const {
  if (!has(key)) lines_->refuse_at(line_number_, fmt::format("{}= is missing", key));
  return lower_case(values_.at(key));
}

std::vector<std::string> Remarks::items(const std::string& key) const {
  std::string list = text(key);
  const auto separates = [](char c) {
    return std::string_view("[]{},\t").find(c) != std::string::npos;
  };
  std::ranges::replace_if(list, separates, ' ');
  std::vector<std::string> found;
  for (const std::string_view item : split(list, ' ')) {
    if (!item.empty()) found.emplace_back(item);
  }
  return found;
}

std::vector<double> Remarks::numbers(const std::string& key, std::size_t count) const {
  std::vector<double> found;
  for (const std::string& item : items(key)) {
    const std::optional<double> value = to_number(item);
    if (!value) refuse(key, fmt::format("{} is not a finite number", excerpt(item)));
    found.push_back(*value);
  }
  if (found.size() != count) refuse(key, fmt::format("it must hold {} numbers", count));
  return found;
}

std::array<bool, 3> Remarks::flags(const std::string& key) const {
  const std::vector<std::string> words = items(key);
  std::array<bool, 3> found{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string_view word = words.size() == 3 ? words[axis] : std::string_view();
    found[axis] = word == "t" || word == "true" || word == "1";
    if (!found[axis] && word != "f" && word != "false" && word != "0") {
      refuse(key, "it must hold three of T and F");
    }
  }
  return found;
}

void Remarks::refuse(const std::string& key, std::string_view cause) const {
  lines_->refuse_at(line_number_, fmt::format("{}={}: {}", key, excerpt(values_.at(key)), cause));
}

std::string container_remarks(const PackingReport& report, const Domain& cell,
                              const WindUp& wind_up) {
  const Packing& packing = report.packing;
  const Container& container = packing.container;
  const auto& [dim, low, high, periodic] = container.bounds;
  std::string text =
      fmt::format(R"(pbc="{} {} {}" grainpack={} unit={} container={} dim={} up={})",
                  periodic[0] ? 'T' : 'F', periodic[1] ? 'T' : 'F', periodic[2] ? 'T' : 'F',
                  !packing.shapes.empty() ? shaped_remarks_format
                  : packing.has_friction  ? frictional_remarks_format
                                          : remarks_format,
                  packing.unit.name, container.kind->name, dim, "xyz"[container.up]);
  if (container.fill_height) text += fmt::format(" fill={}", *container.fill_height);
  if (packing.state != State::free) text += fmt::format(" state={}", name(packing.state));
  if (!packing.shapes.empty() && packing.has_friction) text += " has_friction=T";
  if (packing.size_scale != 1) text += fmt::format(" scale={}", packing.size_scale);
  if (traits(packing.state).bears_load || report.material != Material{}) {
    const Material& material = report.material;
    text += fmt::format(R"( material="{} {} {} {}")", material.density, material.young,
                        material.poisson, material.gravity);
    if (material.friction) text += fmt::format(" friction={}", *material.friction);
    if (material.wall_friction) text += fmt::format(" wall_friction={}", *material.wall_friction);
    if (material.restitution != Material{}.restitution)
      text += fmt::format(" restitution={}", material.restitution);
  }
  if (const Vec3 rate = wind_up.strain_rate; rate != Vec3{})
    text += fmt::format(R"( wind_up_rate="{} {} {}")", rate.x, rate.y, rate.z);
  // Only where the cell does not give them, so that a cell that the user edits still counts.
  for (int axis = 0; axis < dim; ++axis) {
    if (cell.low[axis] == low[axis] && cell.high[axis] == high[axis]) continue;
    text += fmt::format(R"( {}span="{} {}")", "xyz"[axis], low[axis], high[axis]);
  }
  return text;
}

bool describes_container(const Remarks& remarks) { return remarks.has("grainpack"); }

bool describes_friction(const Remarks& remarks) {
  return describes_container(remarks) &&
         (remarks.numbers("grainpack", 1).front() == frictional_remarks_format ||
          remarks.has("has_friction"));
}

void restore_container(const Remarks& remarks, const Domain& cell, ParsedFile& parsed) {
  parsed.has_friction = describes_friction(remarks);
  const double format = remarks.numbers("grainpack", 1).front();
  parsed.names_clumps = format == shaped_remarks_format && !parsed.shape;
  if (format != remarks_format && format != frictional_remarks_format &&
      format != shaped_remarks_format) {
    remarks.refuse("grainpack",
                   fmt::format("this version reads only formats {} to {}; use a newer grainpack",
                               remarks_format, shaped_remarks_format));
  }
  if (remarks.has("wind_up_rate")) {
    const std::vector<double> rate = remarks.numbers("wind_up_rate", 3);
    parsed.wind_up.strain_rate = {rate[0], rate[1], rate[2]};
  }
  parsed.unit = find_unit(remarks.text("unit"));
  if (!parsed.unit) remarks.refuse("unit", fmt::format("it must be {}", unit_names));

  restore_state(remarks, parsed);
  std::vector<std::string_view> names;
  for (const ContainerKind& known : container_kinds()) names.push_back(known.name);
  const ContainerKind& kind = container_kinds()[choice(remarks, "container", names)];
  if (kind.faceted) return;
  Container container{.kind = &kind, .up = choice(remarks, "up", {"x", "y", "z"})};
  Domain& bounds = container.bounds;
  bounds.dim = 2 + choice(remarks, "dim", {"2", "3"});
  const std::array<bool, 3> periodic = remarks.flags("pbc");
  for (int axis = 0; axis < bounds.dim; ++axis) {
    const std::string key = fmt::format("{}span", "xyz"[axis]);
    const std::vector<double> span =
        remarks.has(key) ? remarks.numbers(key, 2) : std::vector{cell.low[axis], cell.high[axis]};
    if (span[0] >= span[1]) remarks.refuse(remarks.has(key) ? key : "dim", "the box has no depth");
    bounds.low[axis] = span[0];
    bounds.high[axis] = span[1];
    bounds.periodic[axis] = periodic[axis];
  }
  const auto off_plane = [](const Grain& grain) { return grain.position.z != 0; };
  if (bounds.dim == 2 && (container.up == 2 || kind.round_axes == 2 ||
                          std::ranges::any_of(parsed.grains, off_plane))) {
    remarks.refuse("dim", "the container or the grains do not lie in the plane z = 0");
  }
  if (remarks.has("fill")) {
    container.fill_height = remarks.numbers("fill", 1).front();
    if (*container.fill_height <= 0) remarks.refuse("fill", "it must be positive");
  }
  parsed.container = container;
  parsed.periodic_known = true;
}

}  // namespace grainpack
