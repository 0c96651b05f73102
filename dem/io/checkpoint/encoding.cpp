#include "dem/io/checkpoint/encoding.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <istream>

#include "dem/files/packing_json.hpp"
#include "dem/io/checkpoint/checksum.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(Grain) == 4 * sizeof(double));

constexpr std::string_view checkpoint_mark = "grainpack checkpoint ";
constexpr std::string_view checkpoint_format = "1";
constexpr std::size_t most_heading_bytes = 1 << 16;

/// In the file's order.
template <class Saved, class Visit>
void for_each_array(Saved& checkpoint, Visit visit) {
  visit("grains", checkpoint.grains);
  visit("searched", checkpoint.searched);
  visit("ranks", checkpoint.ranks);
  visit("momentum", checkpoint.momentum);
  visit("scalings", checkpoint.scalings);
  visit("costs", checkpoint.costs);
}

void demand(bool holds, std::string_view damage) {
  if (!holds) throw InputError(fmt::format("it is damaged: {}", damage));
}

/// With its line break, unless the file or the limit ends it first.
std::string take_heading_line(std::istream& in) {
  std::string line;
  for (char letter = 0; letter != '\n' && line.size() < most_heading_bytes && in.get(letter);) {
    line += letter;
  }
  return line;
}

void check_mark(std::string_view line) {
  if (!line.starts_with(checkpoint_mark)) throw InputError("it is not a grainpack checkpoint");
  const std::string_view format = line.substr(checkpoint_mark.size());
  demand(format.size() > 1 && format.find_first_not_of("0123456789") == format.size() - 1 &&
             format.ends_with('\n'),
         "its first line names no format");
  if (format.substr(0, format.size() - 1) == checkpoint_format) return;
  throw InputError(fmt::format("it has format {}, which needs a newer grainpack than this",
                               format.substr(0, format.size() - 1)));
}

NamedValues named_values(const Json& json) {
  NamedValues values;
  for (const auto& item : json.items()) values.put(item.key(), item.value().get<double>());
  return values;
}

/// Gives the arrays their lengths, which must account for exactly `bytes`.
CheckpointLabel read_heading(const Json& json, std::uint64_t bytes, Checkpoint& checkpoint) {
  checkpoint.values = named_values(json.at("values"));
  for (const Json& call : json.at("calls")) {
    checkpoint.calls.push_back({call.at("name"), call.at("part"), named_values(call.at("values"))});
  }
  for_each_array(checkpoint, [&](const char* name, auto& array) {
    const Json& length = json.at("lengths").at(name);
    demand(length.is_number_unsigned() && length.get<std::uint64_t>() <= bytes / sizeof(array[0]),
           "it is shorter than its header says");
    array.resize(length.get<std::uint64_t>());
    bytes -= std::span(array).size_bytes();
  });
  demand(bytes == sizeof(std::uint32_t), "its length is not what its header says");
  return {json.at("version"), json.at("job").get<JobIdentity>()};
}

/// The solver indexes by these without further checks.
void check_arrays(const Checkpoint& checkpoint) {
  const std::size_t count = checkpoint.grains.size();
  demand(count > 0 && checkpoint.searched.size() == count && checkpoint.ranks.size() == count &&
             (checkpoint.momentum.empty() || checkpoint.momentum.size() == count),
         "its arrays differ in length");
  std::vector<bool> taken(count);
  for (const std::uint32_t rank : checkpoint.ranks) {
    demand(rank < count && !taken[rank], "its ranks are not one for each grain");
    taken[rank] = true;
  }
  const auto positive = [](double number) { return std::isfinite(number) && number > 0; };
  for (const auto* grains : {&checkpoint.grains, &checkpoint.searched}) {
    for (const Grain& grain : *grains) {
      demand(std::isfinite(norm(grain.position)) && positive(grain.radius),
             "a grain is impossible");
    }
  }
  const auto finite = [](double number) { return std::isfinite(number); };
  demand(std::ranges::all_of(checkpoint.costs, finite), "a cost is impossible");
  for (const auto& momentum : checkpoint.momentum) {
    demand(std::ranges::all_of(momentum, finite), "a momentum is impossible");
  }
  for (const auto& factors : checkpoint.scalings) {
    demand(std::ranges::all_of(factors, positive), "a scaling is impossible");
  }
}

}  // namespace

void write_checkpoint(std::ostream& out, const CheckpointLabel& label,
                      const Checkpoint& checkpoint) {
  Json json{{"version", label.version}, {"job", label.job}, {"calls", Json::array()}};
  for (const Checkpoint::Call& call : checkpoint.calls) {
    json["calls"].push_back(
        {{"name", call.name}, {"part", call.part}, {"values", call.values.numbers}});
  }
  json["values"] = checkpoint.values.numbers;
  for_each_array(checkpoint, [&](const char* name, const auto& array) {
    json["lengths"][name] = array.size();
  });

  std::uint32_t sum = 0;
  const auto send = [&](const auto& items) {
    const std::span bytes = as_bytes(std::span(items));
    out.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    sum = checksum(bytes, sum);
  };
  send(fmt::format("{}{}\n{}\n", checkpoint_mark, checkpoint_format, json.dump()));
  for_each_array(checkpoint, [&](const char*, const auto& array) { send(array); });
  send(std::array{sum});
}

std::pair<CheckpointLabel, Checkpoint> read_checkpoint(std::istream& in, std::uint64_t length) {
  const std::string mark = take_heading_line(in);
  check_mark(mark);
  const std::string heading = take_heading_line(in);
  const std::string text = mark + heading;
  CheckpointLabel label;
  Checkpoint checkpoint;
  try {
    const Json json = parse_shallow(heading);
    label = read_heading(json, length - std::min<std::uint64_t>(length, text.size()), checkpoint);
  } catch (const Json::exception&) {
    demand(false, "its header cannot be read");
  }

  std::uint32_t sum = checksum(as_bytes(std::span(text)));
  for_each_array(checkpoint, [&](const char*, auto& array) {
    const std::span bytes = as_writable_bytes(std::span(array));
    in.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    sum = checksum(bytes, sum);
  });
  std::uint32_t stated = 0;
  demand(in.read(reinterpret_cast<char*>(&stated), sizeof stated) && stated == sum,
         "its checksum does not match");
  check_arrays(checkpoint);
  return {std::move(label), std::move(checkpoint)};
}

}  // namespace grainpack
