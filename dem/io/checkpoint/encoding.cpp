#include "dem/io/checkpoint/encoding.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <istream>

#include "dem/files/packing_json.hpp"
#include "dem/io/checkpoint/format_1.hpp"
#include "dem/io/checkpoint/identity.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(Grain) == 4 * sizeof(double));

constexpr std::string_view checkpoint_mark = "grainpack checkpoint ";
constexpr std::size_t most_heading_bytes = 1 << 16;

/// With its line break, unless the file or the limit ends it first.
std::string take_heading_line(std::istream& in) {
  std::string line;
  for (char letter = 0; letter != '\n' && line.size() < most_heading_bytes && in.get(letter);) {
    line += letter;
  }
  return line;
}

int format_of(std::string_view line) {
  if (!line.starts_with(checkpoint_mark)) throw InputError("it is not a grainpack checkpoint");
  const std::string_view format = line.substr(checkpoint_mark.size());
  demand_whole(format.size() > 1 && format.find_first_not_of("0123456789") == format.size() - 1 &&
                   format.ends_with('\n'),
               "its first line names no format");
  for (int known = 1; known <= shared_checkpoint_format; ++known) {
    if (format == fmt::format("{}\n", known)) return known;
  }
  throw InputError(fmt::format("it has format {}, which needs a newer grainpack than this",
                               format.substr(0, format.size() - 1)));
}

bool is_finite_number(double number) { return std::isfinite(number); }
bool is_positive_number(double number) { return std::isfinite(number) && number > 0; }

void check_history(const Checkpoint& checkpoint) {
  demand_whole(std::ranges::all_of(checkpoint.array<double>("costs"), is_finite_number),
               "a cost is impossible");
  demand_whole(std::ranges::all_of(checkpoint.array<double>("scalings"), is_positive_number),
               "a scaling is impossible");
}

/// The solver computes with these, and indexes by them, without further checks.
void check_body_arrays(const Checkpoint& checkpoint) {
  const auto bytes = [&](const char* name) {
    return checkpoint.arrays.contains(name) ? checkpoint.arrays.at(name).size() : 0;
  };
  const std::size_t count = bytes("bodies.ids") / sizeof(std::uint32_t);
  demand_whole(count > 0 && bytes("bodies.ids") == count * sizeof(std::uint32_t) &&
                   bytes("bodies.grains") == count * sizeof(Grain) &&
                   bytes("bodies.searched") == count * sizeof(Grain) &&
                   bytes("bodies.momentum") % count == 0,
               "its arrays differ in length");
  // Clumps with fewer spheres than others leave ids unused. Each has an arm of three floats and a
  // row.
  std::vector<bool> taken(bytes("clumps.sizes") > 0 ? bytes("members.arms") / 16 : count);
  for (const std::uint32_t id : checkpoint.array<std::uint32_t>("bodies.ids")) {
    demand_whole(id < taken.size() && !taken[id], "its ids are not one for each grain");
    taken[id] = true;
  }
  for (const char* name : {"bodies.grains", "bodies.searched"}) {
    for (const Grain& grain : checkpoint.array<Grain>(name)) {
      demand_whole(is_finite_number(norm(grain.position)) && is_positive_number(grain.radius),
                   "a grain is impossible");
    }
  }
  demand_whole(std::ranges::all_of(checkpoint.array<float>("bodies.momentum"), is_finite_number),
               "a momentum is impossible");
}

}  // namespace

void demand_whole(bool holds, std::string_view damage) {
  if (!holds) throw InputError(fmt::format("it is damaged: {}", damage));
}

std::uint32_t write_checkpoint(std::ostream& out, const CheckpointLabel& label,
                               const Checkpoint& checkpoint, int format) {
  Json json{{"version", label.version},
            {"job", label.job},
            {"stage", checkpoint.stage},
            {"values", checkpoint.values}};
  for (const auto& [name, bytes] : checkpoint.arrays) json["arrays"][name] = bytes.size();

  SummingWriter send{out};
  send(fmt::format("{}{}\n{}\n", checkpoint_mark, format, json.dump()));
  for (const auto& [name, bytes] : checkpoint.arrays) send(bytes);
  const std::uint32_t sum = send.sum;
  send(std::array{sum});
  return sum;
}

CheckpointHead read_checkpoint(std::istream& in, std::uint64_t length, bool has_processes) try {
  const std::string mark = take_heading_line(in);
  const int format = format_of(mark);
  if ((format == shared_checkpoint_format) != has_processes) {
    throw InputError(
        has_processes
            ? "it was made without --mpi, so leave that out to go on from it"
            : "it was made with --mpi, so give that to go on from it, on any number of processes");
  }
  const std::string heading = take_heading_line(in);
  const std::string text = mark + heading;
  const Json json = parse_shallow(heading);
  const CheckpointLabel label{json.at("version"), json.at("job").get<JobIdentity>(), format};
  Checkpoint checkpoint;
  json.at("values").get_to(checkpoint.values);

  std::uint64_t left = length - std::min<std::uint64_t>(length, text.size());
  std::uint32_t sum = checksum(as_bytes(std::span(text)));
  const auto read_array = [&](const std::string& name, const Json& count, std::size_t item_bytes) {
    demand_whole(count.is_number_unsigned() && count.get<std::uint64_t>() <= left / item_bytes,
                 "it is shorter than its header says");
    std::vector<std::byte>& bytes = checkpoint.arrays[name];
    bytes.resize(count.get<std::uint64_t>() * item_bytes);
    in.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    sum = checksum(bytes, sum);
    left -= bytes.size();
  };
  if (format == 1) {
    for (const auto& [old_name, name, bytes] : format_1_arrays)
      read_array(name, json.at("lengths").at(old_name), bytes);
  } else {
    checkpoint.stage = json.at("stage");
    for (const auto& array : json.at("arrays").items()) read_array(array.key(), array.value(), 1);
  }
  std::uint32_t stated = 0;
  demand_whole(has_processes ? left >= sizeof stated : left == sizeof stated,
               "its length is not what its header says");
  demand_whole(in.read(reinterpret_cast<char*>(&stated), sizeof stated) && stated == sum,
               "its checksum does not match");
  if (format == 1) upgrade_format_1(json, checkpoint);
  if (!has_processes) check_body_arrays(checkpoint);
  check_history(checkpoint);
  return {label, std::move(checkpoint), length - left + sizeof stated, sum};
} catch (const Json::exception&) {
  throw InputError("it is damaged: its header cannot be read");
}

}  // namespace grainpack
