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
void read_rows(const Json& rows, std::vector<T>& items, double T::*time, const Read& read) {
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
    return o;
  }
  o.blocks = row.at(7);
  o.block_threads = row.at(8);
  o.registers = row.at(9);
  o.shared_bytes = row.at(10);
  if (!row.at(11).is_null()) o.sample = place_from(row.at(11), trace.samples.size());
  return o;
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
                row.at(7)};
  });
  read_rows(json.at("operations"), trace.operations, &Operation::queued,
            [&](const Json& row) { return operation_from(row, trace); });
  read_rows(json.at("calls"), trace.calls, &Call::begin, [&](const Json& row) {
    return Call{name_in(row), seconds_from(row.at(1)), seconds_from(row.at(2))};
  });
  read_rows(json.at("allocations"), trace.allocations, &Allocation::time, [](const Json& row) {
    return Allocation{seconds_from(row.at(0)), row.at(1)};
  });
  read_rows(json.at("marks"), trace.marks, &Mark::time, [](const Json& row) {
    return Mark{seconds_from(row.at(0)), number_from(row.at(1)), row.at(2), row.at(3)};
  });
}

}  // namespace

Json json_of(const Roof& roof) {
  return {{"device", roof.device},   {"bandwidth", roof.bandwidth},
          {"fp32", roof.fp32},       {"fp64", roof.fp64},
          {"integer", roof.integer}, {"pinned_bandwidth", roof.pinned_bandwidth}};
}

Roof roof_from(const Json& json) {
  return {json.at("device"), json.at("bandwidth"), json.at("fp32"),
          json.at("fp64"),   json.at("integer"),   number_from(json.at("pinned_bandwidth"))};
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
  for (const Metric& metric : metrics) json["counts"].push_back(metric.key);
  json["samples"] =
      rows_of(trace.samples, [](const Counters& sample) { return Json(sample.values); });
  json["spans"] = rows_of(trace.spans, [](const Span& s) {
    return Json{s.name,       nanoseconds(s.begin), nanoseconds(s.end), s.work.bytes,
                s.work.flops, s.cpu_seconds,        s.host_peak_bytes,  s.resumed};
  });
  json["operations"] = rows_of(trace.operations, row_of);
  json["calls"] = rows_of(trace.calls, [](const Call& c) {
    return Json{c.name, nanoseconds(c.begin), nanoseconds(c.end)};
  });
  json["allocations"] = rows_of(trace.allocations, [](const Allocation& a) {
    return Json{nanoseconds(a.time), a.bytes};
  });
  json["marks"] = rows_of(trace.marks, [](const Mark& m) {
    return Json{nanoseconds(m.time), m.cost, m.accepted, m.inner_iterations};
  });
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
  return trace;
}

}  // namespace meparalel
