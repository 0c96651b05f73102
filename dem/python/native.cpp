// dem/packer.hpp for Python. The package around it turns Python's values into these.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>

#include <string_view>

#include "dem/packer.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace nb = nanobind;

namespace grainpack {
namespace {

/// File names, and what messages quote from files, need not be UTF-8.
nb::str python_text(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

std::string bytes_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::bytes python_bytes(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

/// The rows of a contiguous array, which are numbers or arrays of them.
template <class Number, class Row = Number>
std::vector<Row> rows_of(nb::handle handle) {
  const auto array = nb::cast<nb::ndarray<const Number, nb::c_contig, nb::device::cpu>>(handle);
  const Row* first = reinterpret_cast<const Row*>(array.data());
  const std::size_t rows = array.nbytes() / sizeof(Row);
  return {first, first + rows};
}

OptionValue value_of(nb::handle value) {
  if (nb::isinstance<nb::bytes>(value)) return bytes_of(nb::borrow<nb::bytes>(value));
  if (nb::isinstance<nb::tuple>(value))
    return SieveTable{rows_of<double>(value[0]), rows_of<double>(value[1])};
  return rows_of<double>(value);
}

Options options_of(const nb::list& pairs) {
  Options options;
  for (const nb::handle pair : pairs) {
    options.emplace_back(nb::cast<std::string>(pair[0]), value_of(pair[1]));
  }
  return options;
}

template <class Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

std::function<void(const std::string&)> text_sink(nb::handle function) {
  return [function](const std::string& text) {
    const nb::gil_scoped_acquire held;
    function(python_text(text));
  };
}

/// Also where Ctrl-C ends a run. To take the GIL can mean a wait of 5 ms, so it is done seldom.
std::function<void(double)> progress_sink(nb::handle function) {
  return [function, clock = lm::Stopwatch(), next = 0.0](double share) mutable {
    if (clock.seconds() < next) return;
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!function.is_none()) function(share);
    next = clock.seconds() + 0.1;
  };
}

/// A read-only NumPy array that owns the rows, which are numbers or arrays of them.
template <class Number, class Row>
auto numpy_array(std::vector<Row> rows) {
  auto stored = std::make_unique<std::vector<Row>>(std::move(rows));
  const nb::capsule owner(
      stored.get(), [](void* vector) noexcept { delete static_cast<std::vector<Row>*>(vector); });
  const std::vector<Row>& owned = *stored.release();
  constexpr std::size_t axes = std::is_same_v<Row, Number> ? 1 : 2;
  std::array<std::size_t, 2> shape{owned.size(), 1};
  if constexpr (axes == 2) shape[1] = sizeof(Row) / sizeof(Number);
  return nb::ndarray<nb::numpy, const Number>(owned.data(), axes, shape.data(), owner);
}

void set_python_error(const char* type, const std::exception& error) {
  const nb::object python_type = nb::module_::import_("grainpack._errors").attr(type);
  PyErr_SetObject(python_type.ptr(), python_text(error.what()).ptr());
}

void set_unreachable(const Unreachable& error) {
  const Estimate& estimate = error.estimate();
  const nb::object type = nb::module_::import_("grainpack._errors").attr("Unreachable");
  const nb::object raised = type(python_text(error.what()));
  raised.attr("solid_fraction") = estimate.solid_fraction;
  raised.attr("porosity") = estimate.porosity;
  raised.attr("void_ratio") = estimate.void_ratio;
  raised.attr("layer") = estimate.layer;
  raised.attr("count") = estimate.count;
  raised.attr("jamming_fraction") = estimate.jamming_fraction;
  if (const auto& range = estimate.solid_fraction_range)
    raised.attr("solid_fraction_range") = nb::make_tuple(range->front(), range->back());
  raised.attr("height") = estimate.height;
  const nb::dict changes;
  for (const auto& [name, value] : estimate.options) changes[name.c_str()] = value;
  if (!estimate.options.empty()) raised.attr("options") = changes;
  PyErr_SetObject(type.ptr(), raised.ptr());
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    set_python_error("InputError", error);
  } catch (const Unreachable& error) {
    set_unreachable(error);
  } catch (const TimeLimit& error) {
    set_python_error("TimeLimit", error);
  } catch (const std::runtime_error& error) {
    set_python_error("Error", error);
  }
}

void bind_specimen(nb::module_& module) {
  using Released = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Specimen>(module, "Specimen")
      .def("count", &Specimen::count)
      .def("dim", &Specimen::dim)
      .def("unit", &Specimen::unit)
      .def("positions", [](const Specimen& self) { return numpy_array<double>(self.positions()); })
      .def("radii", [](const Specimen& self) { return numpy_array<double>(self.radii()); })
      .def("ids", [](const Specimen& self) { return numpy_array<std::uint64_t>(self.ids()); })
      .def("species",
           [](const Specimen& self) { return numpy_array<std::uint32_t>(self.species()); })
      .def("densities", [](const Specimen& self) { return numpy_array<double>(self.densities()); })
      .def("bodies", [](const Specimen& self) { return numpy_array<std::uint64_t>(self.bodies()); })
      .def("orientations",
           [](const Specimen& self) { return numpy_array<double>(self.orientations()); })
      .def("grain_surface",
           [](const Specimen& self) { return numpy_array<double>(self.grain_surface()); })
      .def("summary", &Specimen::summary, Released())
      .def("inspect",
           [](const Specimen& self, const nb::list& pairs, nb::handle warn) {
             const Options options = options_of(pairs);
             return without_gil([&] { return self.inspect(options, {.warn = text_sink(warn)}); });
           })
      .def("picture",
           [](const Specimen& self, const nb::list& pairs, nb::handle warn) {
             const Options options = options_of(pairs);
             return python_bytes(
                 without_gil([&] { return self.picture(options, {.warn = text_sink(warn)}); }));
           })
      .def("serialize",
           [](const Specimen& self) {
             return python_bytes(without_gil([&] { return self.serialize(); }));
           })
      .def("save",
           [](const Specimen& self, const nb::bytes& file, const nb::list& pairs, nb::handle warn) {
             const std::string path = bytes_of(file);
             const Options options = options_of(pairs);
             without_gil([&] { self.save(path, options, {.warn = text_sink(warn)}); });
           });
}

Specimen pack_for_python(const nb::list& pairs, nb::handle warn, nb::handle note,
                         nb::handle progress) {
  const Options options = options_of(pairs);
  const Listener listener{text_sink(warn), text_sink(note), progress_sink(progress)};
  return without_gil([&] { return pack(options, listener); });
}

Specimen load_for_python(const nb::bytes& file, const nb::list& pairs, nb::handle warn) {
  const std::string path = bytes_of(file);
  const Options options = options_of(pairs);
  return without_gil([&] { return load(path, options, {.warn = text_sink(warn)}); });
}

Specimen from_python_arrays(const nb::tuple& columns, const nb::list& pairs, nb::handle warn) {
  const GrainArrays arrays{rows_of<double, std::array<double, 3>>(columns[0]),
                           rows_of<double>(columns[1]),
                           rows_of<std::uint64_t>(columns[2]),
                           rows_of<std::uint32_t>(columns[3]),
                           rows_of<double>(columns[4]),
                           rows_of<std::uint64_t>(columns[5]),
                           rows_of<double, std::array<double, 4>>(columns[6])};
  const Options options = options_of(pairs);
  return without_gil([&] { return from_arrays(arrays, options, {.warn = text_sink(warn)}); });
}

}  // namespace
}  // namespace grainpack

NB_MODULE(_native, module) {
  module.attr("version") = GRAINPACK_VERSION;
  nb::register_exception_translator(grainpack::translate);
  grainpack::bind_specimen(module);
  module.def("pack", grainpack::pack_for_python, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("load", grainpack::load_for_python);
  module.def("from_arrays", grainpack::from_python_arrays);
  module.def("deserialize", [](const nb::bytes& bytes) {
    const std::string_view stored(bytes.c_str(), bytes.size());
    return grainpack::without_gil([&] { return grainpack::deserialize(stored); });
  });
}
