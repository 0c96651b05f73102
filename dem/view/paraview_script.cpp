#include "dem/view/paraview_script.hpp"

#include <fmt/core.h>

#include "dem/shape/convex_sight.hpp"
#include "dem/view/camera.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view head = R"(# Shows a packing made by grainpack.
#   paraview --script=THIS_FILE       opens it
#   pvpython THIS_FILE picture.png    saves a screenshot
import os
import sys

from paraview import simple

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
    simple.ColorBy(display, ("POINTS", COLOR))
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
    simple.ColorBy(display, ("POINTS", COLOR))
    return display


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

colors = simple.GetColorTransferFunction(COLOR)
colors.AutomaticRescaleRangeMode = "Never"
colors.RescaleTransferFunction(*COLOR_RANGE)
spheres.SetScalarBarVisibility(view, True)
legend = simple.GetScalarBar(colors, view)
legend.Title = "diameter (" + UNIT + ")" if COLOR == "diameter" else COLOR
legend.TitleColor = legend.LabelColor = [0, 0, 0]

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
    # They lie inside the grains, so show them in place of those.
    contacts = load("contacts", CONTACTS)
    simple.ColorBy(simple.Show(contacts, view), ("CELLS", "gap"))
    simple.Hide(contacts, view)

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

/// A literal of bytes, which holds any file name and runs none of it.
std::string python_bytes(const fs::path& path) {
  std::string literal = "b\"";
  for (const unsigned char c : path.string()) {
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
  double least = report.statistics.smallest_diameter;
  double most = report.statistics.largest_diameter;
  // The spheres of a clump show that they belong together.
  const bool by_body = packing.has_clumps() || (packing.is_convex() && least == most);
  if (by_body) {
    const auto [first, last] = std::ranges::minmax(packing.bodies, {}, &Body::id);
    least = static_cast<double>(first.id);
    most = static_cast<double>(last.id);
  }
  const bool by_species = packing.species_count() > 1;
  if (by_species) {
    least = 1;
    most = packing.species_count();
  }
  // A colour scale needs a range, even for equal grains.
  const double margin = least == most ? most / 2 : 0;
  lm::write_stream(path, [&](std::ostream& out) {
    out << head
        << fmt::format(
               "GRAINS = {}\nCONTAINER = {}\nCONTACTS = {}\nSERIES = {}\nWRITTEN_AS = {}\n"
               "UNIT = \"{}\"\nCOLOR = \"{}\"\nCOLOR_RANGE = [{}, {}]\n"
               "FLAT = {}\nTOWARD_CAMERA = {}\nUP = {}\n",
               beside(shown.grains), beside(shown.container), beside(shown.contacts),
               beside(shown.series), python_bytes(resolved(path)), report.packing.unit.name,
               by_species             ? "species"
               : !by_body             ? "diameter"
               : packing.has_clumps() ? "body"
                                      : "id",
               least - margin, most + margin, container.dim() == 2 ? "True" : "False",
               python_list(camera.toward), python_list(camera.up))
        << shape_triangles(packing) << view_script;
  });
}

}  // namespace grainpack
