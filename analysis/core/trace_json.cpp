#include "analysis/core/trace_json.hpp"

#include <algorithm>

namespace meparalel {
namespace {

std::int64_t nanoseconds(double seconds) { return std::llround(seconds * 1e9); }
double seconds_from(const Json& json) { return json.get<double>() * 1e-9; }
double number_from(const Json& json) { return json.is_null() ? absent : json.get<double>(); }

std::size_t place_from(const Json& json, std::size_t size) {
  const auto place = json.get<std::size_t>();
  if (place >= size) throw std::out_of_range("a row points past the end of a list");
  return place;
}

template <class T, class Row>
Json rows_of(const std::vector<T>& items, const Row& row) {
  Json rows = Json::array();
  for (const T& item : items) rows.push_back(row(item));
  return rows;
}

template <class T, class Read>
void read_rows(const Json& rows, std::vector<T>& items, double T::* time, const Read& read) {
  for (const Json& row : rows) items.push_back(read(row));
  if (!std::ranges::is_sorted(items, {}, time))
    throw std::out_of_range("a list is not in the order of time");
}

Json row_of(const Operation& o) {
  const std::int64_t queued = nanoseconds(o.queued);
  Json row{static_cast<int>(o.action),
           o.name,
           queued,
           nanoseconds(o.returned) - queued,
           nanoseconds(o.begin) - queued,
           nanoseconds(o.end) - queued,
           o.stream};
  const Json rest = o.action == Action::kernel
                        ? Json{std::llround(o.blocks), o.block_threads, o.registers, o.shared_bytes,
                               o.sample ? Json(*o.sample) : Json()}
                        : Json{std::llround(o.bytes), o.pageable};
  row.insert(row.end(), rest.begin(), rest.end());
  // The first release's rows end here.
  if (o.in_graph || o.host_address != 0) row.push_back(o.in_graph);
  if (o.host_address != 0) row.insert(row.end(), {o.host_address, o.content});
  return row;
}

Operation operation_from(const Json& row, const Trace& trace) {
  const double queued = seconds_from(row.at(2));
  Operation o{
      .action = static_cast<Action>(place_from(row.at(0), static_cast<int>(Action::fill) + 1)),
      .name = place_from(row.at(1), trace.names.size()),
      .queued = queued,
      .returned = queued + seconds_from(row.at(3)),
      .begin = queued + seconds_from(row.at(4)),
      .end = queued + seconds_from(row.at(5)),
      .stream = row.at(6)};
  if (o.action != Action::kernel) {
    o.bytes = row.at(7);
    o.pageable = row.at(8);
    o.in_graph = row.size() > 9 && row.at(9);
    if (row.size() > 10) {
      o.host_address = row.at(10);
      o.content = row.at(11);
    }
    return o;
  }
  o.blocks = row.at(7);
  o.block_threads = row.at(8);
  o.registers = row.at(9);
  o.shared_bytes = row.at(10);
  o.in_graph = row.size() > 12 && row.at(12);
  if (!row.at(11).is_null()) o.sample = place_from(row.at(11), trace.samples.size());
  return o;
}

/// As places in `metrics`. The first release's counts keep their columns, and later ones follow if
/// any sample has them.
std::vector<std::size_t> count_columns(const Trace& trace) {
  using enum Count;
  constexpr std::array later{
      conversions,          staged_bytes,       local_load_sectors, local_store_sectors,
      atomic_sectors,       reduction_sectors,  shared_atomics,     shared_atomic_wavefronts,
      special_busy_seconds, l1_request_seconds, l2_request_seconds, l2_reply_seconds,
      atomic_mean_seconds,  atomic_busy_seconds};
  std::vector<std::size_t> columns;
  for (std::size_t k = 0; k < metric_count; ++k) {
    if (std::ranges::count(later, static_cast<Count>(k)) == 0) columns.push_back(k);
  }
  for (const Count count : later) {
    if (std::ranges::any_of(trace.samples,
                            [&](const Counters& sample) { return known(sample[count]); }))
      columns.push_back(static_cast<std::size_t>(count));
  }
  return columns;
}

/// Counts go by name, so that a release may add some.
void read_samples(const Json& json, Trace& trace) {
  const auto keys = json.at("counts").get<std::vector<std::string>>();
  for (const Json& row : json.at("samples")) {
    Counters& sample = trace.samples.emplace_back();
    for (std::size_t k = 0; k < metric_count; ++k) {
      const std::size_t column = std::ranges::find(keys, metrics[k].key) - keys.begin();
      sample.values[k] = column < keys.size() ? number_from(row.at(column)) : absent;
    }
  }
}

/// Only those that are not 0.
template <std::size_t size>
Json by_name(const std::array<double, size>& values,
             const std::array<std::string_view, size>& names) {
  Json json = Json::object();
  for (std::size_t k = 0; k < size; ++k) {
    if (values[k] != 0) json[std::string(names[k])] = values[k];
  }
  return json;
}

template <std::size_t size>
std::array<double, size> values_from(const Json& json,
                                     const std::array<std::string_view, size>& names) {
  std::array<double, size> values{};
  for (std::size_t k = 0; k < size; ++k) values[k] = json.value(std::string(names[k]), 0.0);
  return values;
}

Json rows_of_lines(const Trace& trace) {
  Json rows = Json::array();
  for (const auto& [sample, lines] : trace.lines) {
    for (const LineCost& line : lines) {
      rows.push_back({sample, line.source.file, line.source.line,
                      by_name(line.by_stall, stall_names), by_name(line.by_opcode, opcode_names)});
    }
  }
  return rows;
}

/// The first release stored none of these.
void read_later_fields(const Json& json, Trace& trace) {
  trace.cuda_error = json.value("cuda_error", "");
  trace.from_nvtx = json.value("from_nvtx", false);
  if (const Json made = json.value("provenance", Json()); !made.is_null()) {
    trace.provenance = {made.at("version"), made.at("date"), made.at("compiler"),
                        made.at("hardware"), made.at("command")};
  }
  for (const Json& row : json.value("lines", Json::array())) {
    LineCost& line =
        line_at(trace.lines[place_from(row.at(0), trace.samples.size())], {row.at(1), row.at(2)});
    line.by_stall = values_from(row.at(3), stall_names);
    line.by_opcode = values_from(row.at(4), opcode_names);
  }
  for (const Json& repeat : json.value("repeats", Json::array())) {
    trace.repeats.push_back({repeat.at("seconds"), repeat.at("stages")});
  }
  if (json.contains("processes")) {
    trace.processes = processes_from(json.at("processes"));
    trace.communication = {json.at("summing_seconds"), json.at("exchanging_seconds")};
  }
}

void read_lists(const Json& json, Trace& trace) {
  const auto name_in = [&](const Json& row) { return place_from(row.at(0), trace.names.size()); };
  read_samples(json, trace);
  read_rows(json.at("spans"), trace.spans, &Span::begin, [&](const Json& row) {
    return Span{name_in(row),
                seconds_from(row.at(1)),
                seconds_from(row.at(2)),
                {row.at(3), row.at(4)},
                number_from(row.at(5)),
                number_from(row.at(6)),
                row.at(7),
                row.size() > 8
                    ? std::optional(Communication{seconds_from(row.at(8)), seconds_from(row.at(9))})
                    : std::nullopt};
  });
  read_rows(json.at("operations"), trace.operations, &Operation::queued,
            [&](const Json& row) { return operation_from(row, trace); });
  read_rows(json.at("calls"), trace.calls, &Call::begin, [&](const Json& row) {
    return Call{name_in(row), seconds_from(row.at(1)), seconds_from(row.at(2))};
  });
  read_rows(json.at("allocations"), trace.allocations, &Allocation::time,
            [](const Json& row) { return Allocation{seconds_from(row.at(0)), row.at(1)}; });
  read_rows(json.at("marks"), trace.marks, &Mark::time, [&](const Json& row) {
    Mark mark{seconds_from(row.at(0)), number_from(row.at(1)), row.at(2), row.at(3)};
    if (row.size() > 4) {
      mark.criterion = place_from(row.at(4), trace.names.size());
      mark.value = number_from(row.at(5));
      mark.goal = number_from(row.at(6));
    }
    return mark;
  });
}

}  // namespace

Json json_of(const Roof& roof) {
  return {{"device", roof.device},
          {"bandwidth", roof.bandwidth},
          {"fp32", roof.fp32},
          {"fp64", roof.fp64},
          {"integer", roof.integer},
          {"pinned_bandwidth", roof.pinned_bandwidth},
          {"l2_bandwidth", roof.l2_bandwidth}};
}

Roof roof_from(const Json& json) {
  return {json.at("device"),
          json.at("bandwidth"),
          json.at("fp32"),
          json.at("fp64"),
          json.at("integer"),
          number_from(json.at("pinned_bandwidth")),
          number_from(json.value("l2_bandwidth", Json()))};
}

Json json_of(const Processes& processes) {
  Json json{{"count", processes.count}, {"machines", processes.machines}};
  for (const SpreadField& field : spread_fields) {
    const RankSpread& spread = processes.*field.member;
    json[field.key] = {{"least", spread.least},
                       {"mean", spread.mean},
                       {"most", spread.most},
                       {"rank_of_most", spread.rank_of_most}};
  }
  return json;
}

Processes processes_from(const Json& json) {
  Processes processes{.count = json.at("count"), .machines = json.at("machines")};
  for (const SpreadField& field : spread_fields) {
    const Json& spread = json.at(field.key);
    processes.*field.member = {number_from(spread.at("least")), number_from(spread.at("mean")),
                               number_from(spread.at("most")), spread.at("rank_of_most")};
  }
  return processes;
}

Json json_of(const RunRequest& request) {
  return {request.counters,  request.capture_range,
          request.delay,     request.duration.value_or(absent),
          request.then_stop, request.origin};
}

RunRequest request_from(const Json& json) {
  const double duration = number_from(json.at(3));
  return {json.at(0), json.at(1),
          json.at(2), known(duration) ? std::optional(duration) : std::nullopt,
          json.at(4), json.at(5)};
}

Json json_of(const Trace& trace) {
  Json json{{"title", trace.title},
            {"seconds", trace.seconds},
            {"method", name(trace.method)},
            {"remarks", trace.remarks},
            {"threads", trace.threads},
            {"hardware_threads", trace.hardware_threads},
            {"on_gpu", trace.on_gpu},
            {"gpu", nullptr},
            {"host_roof", trace.host_roof ? json_of(*trace.host_roof) : Json()},
            {"gpu_roof", trace.gpu_roof ? json_of(*trace.gpu_roof) : Json()},
            {"facts", trace.facts},
            {"quality", trace.quality},
            {"names", trace.names}};
  if (const auto& gpu = trace.gpu) {
    json["gpu"] = {{"name", gpu->name},           {"multiprocessors", gpu->multiprocessors},
                   {"threads", gpu->threads},     {"blocks", gpu->blocks},
                   {"registers", gpu->registers}, {"shared_bytes", gpu->shared_bytes}};
  }
  const std::vector<std::size_t> columns = count_columns(trace);
  json["counts"] = rows_of(columns, [](std::size_t k) { return metrics[k].key; });
  json["samples"] = rows_of(trace.samples, [&](const Counters& sample) {
    return rows_of(columns, [&](std::size_t k) { return sample.values[k]; });
  });
  json["spans"] = rows_of(trace.spans, [](const Span& s) {
    Json row{s.name,       nanoseconds(s.begin), nanoseconds(s.end), s.work.bytes,
             s.work.flops, s.cpu_seconds,        s.host_peak_bytes,  s.resumed};
    if (const auto& spent = s.communication) {
      row.insert(row.end(),
                 {nanoseconds(spent->summing_seconds), nanoseconds(spent->exchanging_seconds)});
    }
    return row;
  });
  json["operations"] = rows_of(trace.operations, row_of);
  json["calls"] = rows_of(trace.calls, [](const Call& c) {
    return Json{c.name, nanoseconds(c.begin), nanoseconds(c.end)};
  });
  json["allocations"] = rows_of(
      trace.allocations, [](const Allocation& a) { return Json{nanoseconds(a.time), a.bytes}; });
  json["marks"] = rows_of(trace.marks, [](const Mark& m) {
    Json row{nanoseconds(m.time), m.cost, m.accepted, m.inner_iterations};
    if (m.criterion) row.insert(row.end(), {*m.criterion, m.value, m.goal});
    return row;
  });
  json["cuda_error"] = trace.cuda_error;
  json["from_nvtx"] = trace.from_nvtx;
  if (const auto& made = trace.provenance) {
    json["provenance"] = {{"version", made->version},
                          {"date", made->date},
                          {"compiler", made->compiler},
                          {"hardware", made->hardware},
                          {"command", made->command}};
  }
  json["lines"] = rows_of_lines(trace);
  json["repeats"] = rows_of(trace.repeats, [](const Repeat& repeat) {
    return Json{{"seconds", repeat.seconds}, {"stages", repeat.stages}};
  });
  if (trace.processes) {
    json["processes"] = json_of(*trace.processes);
    json["summing_seconds"] = trace.communication.summing_seconds;
    json["exchanging_seconds"] = trace.communication.exchanging_seconds;
  }
  return json;
}

Trace trace_from(const Json& json) {
  const auto* const method = std::ranges::find(method_names, json.at("method").get<std::string>());
  if (method == method_names.end()) throw std::out_of_range("the method is unknown");
  Trace trace{.title = json.at("title"),
              .seconds = json.at("seconds"),
              .method = static_cast<Method>(method - method_names.begin()),
              .remarks = json.at("remarks"),
              .threads = json.at("threads"),
              .hardware_threads = json.at("hardware_threads"),
              .on_gpu = json.at("on_gpu"),
              .names = json.at("names")};
  if (const Json& gpu = json.at("gpu"); !gpu.is_null()) {
    trace.gpu = {gpu.at("name"),   gpu.at("multiprocessors"), gpu.at("threads"),
                 gpu.at("blocks"), gpu.at("registers"),       gpu.at("shared_bytes")};
  }
  if (const Json& roof = json.at("host_roof"); !roof.is_null()) trace.host_roof = roof_from(roof);
  if (const Json& roof = json.at("gpu_roof"); !roof.is_null()) trace.gpu_roof = roof_from(roof);
  for (const auto& item : json.at("facts").items())
    trace.facts[item.key()] = number_from(item.value());
  for (const auto& item : json.at("quality").items())
    trace.quality[item.key()] = number_from(item.value());
  read_lists(json, trace);
  read_later_fields(json, trace);
  return trace;
}

}  // namespace meparalel
