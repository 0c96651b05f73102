#include "dem/view/paraview_script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dem/files/shared_file.hpp"
#include "dem/job/whole_bed.hpp"
#include "dem/shape/convex_sight.hpp"
#include "dem/view/camera.hpp"
#include "dem/view/picture/coloring.hpp"

namespace grainpack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view head = R"(# Shows a packing made by grainpack.
#   paraview --script=THIS_FILE       opens it
#   pvpython THIS_FILE picture.png    saves a screenshot
import os
import sys

from paraview import simple

# The contacts lie inside the grains. True shows them in place of those.
SHOW_CONTACTS = False

)";

constexpr std::string_view view_script = R"py(

def load(name, file):
    # Some versions of ParaView do not tell a script where it is.
    script = os.path.realpath(globals().get("__file__", os.fsdecode(WRITTEN_AS)))
    source = simple.OpenDataFile(os.path.join(os.path.dirname(script), os.fsdecode(file)))
    simple.RenameSource(name, source)
    return source


def show_spheres(source):
    # Unlike the Glyph filter, this draws every grain, and copes with millions.
    display = simple.Show(source, view)
    display.SetRepresentationType("Point Gaussian")
    display.ShaderPreset = "Sphere"
    display.ScaleByArray = 1
    display.SetScaleArray = ["POINTS", "radius"]
    display.UseScaleFunction = 0
    display.GaussianRadius = 1
    return display


def show_bodies(source):
    from vtkmodules import vtkCommonCore, vtkCommonDataModel

    points, faces = vtkCommonCore.vtkPoints(), vtkCommonDataModel.vtkCellArray()
    for corners in SHAPE:
        faces.InsertNextCell(3, [points.InsertNextPoint(corners[k : k + 3]) for k in (0, 3, 6)])
    surface = vtkCommonDataModel.vtkPolyData()
    surface.SetPoints(points)
    surface.SetPolys(faces)
    shape = simple.TrivialProducer(registrationName="shape")
    shape.GetClientSideObject().SetOutput(surface)

    display = simple.Show(source, view)
    display.SetRepresentationType("3D Glyphs")
    display.GlyphType = "Pipeline Connection"
    display.GlyphType.Input = shape
    display.Orient = 1
    display.OrientationMode = "Quaternion"
    display.SelectOrientationVectors = "orientation"
    display.Scaling = 1
    display.ScaleMode = "Magnitude"
    display.SelectScaleArray = "radius"
    display.ScaleFactor = 1
    return display


def add_legend(display, colors, title):
    display.SetScalarBarVisibility(view, True)
    legend = simple.GetScalarBar(colors, view)
    legend.Title, legend.ComponentTitle = title, ""
    legend.TitleColor = legend.LabelColor = [0, 0, 0]
    legend.AutomaticLabelFormat = legend.AddRangeLabels = 0
    legend.LabelFormat = "%.4g"
    legend.TitleFontSize = legend.LabelFontSize = 24
    legend.ScalarBarLength = 0.45


def paint(colors, stops, low, high):
    step = (high - low) / (len(stops) - 1)
    colors.ColorSpace = "RGB"
    colors.RGBPoints = [x for k, stop in enumerate(stops) for x in (low + k * step, *stop)]


def color_grains(display):
    if COLOR is None:
        display.ColorArrayName = ["POINTS", ""]
        display.AmbientColor = display.DiffuseColor = PLAIN_COLOR
        return
    simple.ColorBy(display, ("POINTS", COLOR))
    colors = simple.GetColorTransferFunction(COLOR)
    colors.AutomaticRescaleRangeMode = "Never"
    if SPECIES:
        colors.InterpretValuesAsCategories = 1
        names = [(str(number), name.decode(errors="replace")) for number, name, _ in SPECIES]
        colors.Annotations = [text for pair in names for text in pair]
        colors.IndexedColors = [part for _, _, color in SPECIES for part in color]
    else:
        paint(colors, SIZE_COLORS, *COLOR_RANGE)
    if LEGEND:
        add_legend(display, colors, LEGEND)


def show_contacts(source):
    display = simple.Show(source, view)
    array, unit = ("force", "N") if "force" in source.CellData.keys() else ("gap", UNIT)
    simple.ColorBy(display, ("CELLS", array))
    display.RescaleTransferFunctionToDataRange()
    display.LineWidth = 2
    colors = simple.GetColorTransferFunction(array)
    if array == "force":
        paint(colors, FORCE_COLORS, 0, source.CellData[array].GetRange()[1])
    add_legend(display, colors, f"{array} ({unit})")
    simple.Hide(grains if SHOW_CONTACTS else source, view)
    simple.HideUnusedScalarBars(view)


def show_plain(source, representation, opacity):
    display = simple.Show(source, view)
    display.SetRepresentationType(representation)
    display.ColorArrayName = ["POINTS", ""]
    display.AmbientColor = display.DiffuseColor = [0.3, 0.35, 0.4]
    display.Opacity = opacity


view = simple.GetActiveViewOrCreate("RenderView")
view.UseColorPaletteForBackground = 0
view.Background = [1, 1, 1]
view.OrientationAxesLabelColor = [0, 0, 0]

grains = load("grains", GRAINS)
show = show_bodies if SHAPE else show_spheres
spheres = show(grains)
if SERIES:
    simple.Hide(grains, view)
    grains = load("iterations", SERIES)
    spheres = show(grains)
    simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    simple.GetAnimationScene().GoToLast()
color_grains(spheres)

container = load("container", CONTAINER)
if not FLAT:
    show_plain(container, "Surface", 0.08)
show_plain(simple.Clean(container, registrationName="edges"), "Feature Edges", 1)
if "obstacle" in container.CellData.keys():
    solids = simple.Threshold(container, registrationName="obstacles")
    solids.Scalars = ["CELLS", "obstacle"]
    solids.LowerThreshold, solids.UpperThreshold = 1, 1e9
    show_plain(solids, "Surface", 1)

if CONTACTS:
    contacts = load("contacts", CONTACTS)
    contacts.UpdatePipeline()
    if contacts.GetDataInformation().GetNumberOfCells() > 0:
        show_contacts(contacts)

simple.SetActiveSource(grains)
simple.Render(view)
view.CameraParallelProjection = 1
view.CameraFocalPoint = [0, 0, 0]
view.CameraPosition = TOWARD_CAMERA
view.CameraViewUp = UP
simple.ResetCamera(view)
simple.Render(view)

if len(getattr(sys, "argv", [])) == 2 and sys.argv[1].lower().endswith(".png"):
    view.ViewSize = [1400, 1050]
    simple.SaveScreenshot(sys.argv[1], view)
)py";

/// A literal of bytes, which holds any name and runs none of it.
std::string python_bytes(const std::string& text) {
  std::string literal = "b\"";
  for (const unsigned char c : text) {
    const bool plain = ' ' <= c && c <= '~' && c != '"' && c != '\\';
    literal += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02x}", c);
  }
  return literal + '"';
}

std::string python_list(Vec3 v) { return fmt::format("[{:.4f}, {:.4f}, {:.4f}]", v.x, v.y, v.z); }

std::string shape_triangles(const Packing& packing) {
  if (!packing.is_convex()) return "SHAPE = None\n";
  std::string text =
      "# The triangles of a grain whose sphere of equal volume has a radius of 1.\nSHAPE = [\n";
  for (const auto& [a, b, c] : surface_of(*packing.shapes.front()))
    text += fmt::format("    {} + {} + {},\n", python_list(a), python_list(b), python_list(c));
  return text + "]\n";
}

std::string python_colors(ColorMap map) {
  constexpr int steps = 8;
  std::vector<std::string> stops;
  for (int k = 0; k <= steps; ++k) stops.push_back(python_list(color_at(map, 1.0 * k / steps)));
  return fmt::format("[{}]", fmt::join(stops, ", "));
}

/// Those that have grains, in rising order. Empty if the bed has no species.
std::vector<std::uint32_t> species_present(const Packing& packing) {
  std::vector<Index> counts(species_in_bed(packing) + 1);
  for (const std::uint32_t species : packing.species) ++counts[species];
  packing.processes().sum_each(std::span(counts));
  std::vector<std::uint32_t> present;
  for (std::uint32_t species = 0; species < counts.size(); ++species) {
    if (counts[species] > 0) present.push_back(species);
  }
  return present;
}

/// As in the picture. Equal grains have nothing that a legend could explain.
std::string color_settings(const PackingReport& report) {
  const Packing& packing = report.packing;
  const auto settings = [](std::string_view array, std::string_view legend, double least,
                           double most, std::string_view species = "") {
    return fmt::format("COLOR = \"{}\"\nLEGEND = \"{}\"\nCOLOR_RANGE = [{}, {}]\nSPECIES = [{}]\n",
                       array, legend, least, most, species);
  };
  // No process need have the whole bed, so a few grains stand for it in the legend.
  const auto legend_of = [&](std::vector<Grain> grains, std::vector<std::uint32_t> species) {
    const PackingReport few{.packing = {.grains = std::move(grains),
                                        .species = std::move(species),
                                        .materials = packing.materials}};
    return color_grains(few, nullptr).legend;
  };
  if (const std::vector<std::uint32_t> numbers = species_present(packing); numbers.size() > 1) {
    const Legend legend = legend_of(std::vector<Grain>(numbers.size()), numbers);
    std::vector<std::string> species;
    auto number = numbers.begin();
    species.reserve(legend.key.size());
    for (const Swatch& swatch : legend.key)
      species.push_back(fmt::format("({}, {}, {})", *number++, python_bytes(swatch.label),
                                    python_list(swatch.color)));
    return settings("species", "species", *numbers.begin(), *numbers.rbegin(),
                    fmt::to_string(fmt::join(species, ", ")));
  }
  // The spheres of a clump show that they belong together, and their numbers mean no more.
  if (packing.has_clumps() && packing.processes().sum(packing.body_count()) > 1) {
    const auto [first, last] =
        range_in_bed(packing, packing.body_count(), [&](Index b) { return packing.bodies[b].id; });
    return settings("body", "", first, last);
  }
  const auto [least, most] =
      range_in_bed(packing, packing.body_count(), [&](Index b) { return packing.whole(b).radius; });
  if (!legend_of({{{}, least}, {{}, most}}, {}).bar)
    return fmt::format("COLOR = None\nPLAIN_COLOR = {}\n", python_list(plain_grain_color));
  return settings("diameter", fmt::format("diameter ({})", packing.unit.name), 2 * least, 2 * most);
}

}  // namespace

void write_paraview_script(const fs::path& path, const ParaviewFiles& shown,
                           const PackingReport& report) {
  const auto resolved = [](const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(file));
  };
  const auto beside = [&](const fs::path& file) {
    if (file.empty()) return std::string("None");
    return python_bytes(resolved(file).lexically_relative(resolved(path).parent_path()));
  };
  const Container& container = report.packing.container;
  const Camera camera = camera_for(container);
  const Packing& packing = report.packing;
  const std::string colors = color_settings(report);
  write_table(path, packing, head, [&](std::ostream& out) {
    if (packing.processes().rank() > 0) return;
    out << fmt::format(
               "GRAINS = {}\nCONTAINER = {}\nCONTACTS = {}\nSERIES = {}\nWRITTEN_AS = {}\n"
               "UNIT = \"{}\"\nSIZE_COLORS = {}\nFORCE_COLORS = {}\n"
               "FLAT = {}\nTOWARD_CAMERA = {}\nUP = {}\n",
               beside(shown.grains), beside(shown.container), beside(shown.contacts),
               beside(shown.series), python_bytes(resolved(path)), report.packing.unit.name,
               python_colors(ColorMap::viridis), python_colors(ColorMap::reversed_inferno),
               container.dim() == 2 ? "True" : "False", python_list(camera.toward),
               python_list(camera.up))
        << colors << shape_triangles(packing) << view_script;
  });
}

}  // namespace grainpack
