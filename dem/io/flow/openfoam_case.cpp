// A case in which blockMesh and snappyHexMesh mesh the pores. The block ends at the container's
// flat faces, which are then exact, and only the other walls are snapped to.
#include <fmt/format.h>

#include "dem/flow/pore_point.hpp"
#include "dem/io/flow/flow_files.hpp"
#include "dem/io/flow/flow_limits.hpp"
#include "dem/model/errors.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

std::string foam_dictionary(std::string_view name, std::string_view body) {
  return fmt::format(
      "// Written by grainpack, in metres. Format 1.\n"
      "FoamFile {{ version 2.0; format ascii; class dictionary; object {}; }}\n{}",
      name, body);
}

std::string foam_vector(Vec3 v) { return fmt::format("({} {} {})", v.x, v.y, v.z); }

/// Those that are no faces of the block.
std::vector<Patch> snapped_patches(const PackingReport& report) {
  const Container& container = report.packing.container;
  std::vector<Patch> patches = patches_of(report);
  std::erase_if(patches, [&](const Patch& patch) {
    const bool is_flat_wall = patch.name == "wall" && container.round_axes() == 0;
    return !container.cavity && (patch.kind != PatchKind::wall || is_flat_wall);
  });
  return patches;
}

/// By name, with a block's corners numbered as blockMesh does.
std::string block_boundary(const Container& container) {
  constexpr std::array faces{"(0 4 7 3)", "(1 2 6 5)", "(0 1 5 4)",
                             "(3 7 6 2)", "(0 3 2 1)", "(4 5 6 7)"};
  constexpr const char* background = "background";
  std::map<std::string, std::pair<std::string, std::string>> patches;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const bool high = face % 2 == 1;
    const Patch patch = container.is_flat_across(axis) ? face_patch(container, axis, high)
                                                       : Patch{background, PatchKind::opening};
    auto& [type, list] = patches[patch.name];
    type = patch.kind == PatchKind::wall ? "wall" : "patch";
    if (container.bounds.periodic[axis])
      type = "cyclic; neighbourPatch " + face_patch(container, axis, !high).name;
    list += faces.at(face);
  }
  std::string text;
  // Cyclic patches know each other by their places, so the one that snappyHexMesh drops is last.
  for (const bool is_dropped : {false, true}) {
    for (const auto& [name, patch] : patches) {
      if ((name == background) == is_dropped)
        text += fmt::format("    {} {{ type {}; faces ({}); }}\n", name, patch.first, patch.second);
    }
  }
  return text;
}

std::string block_mesh_dict(const PackingReport& report, double cell) {
  const Container& container = report.packing.container;
  const double metres = report.packing.unit.metres();
  Box block{container.bounds.low, container.bounds.high};
  Vec3 counts;
  for (int axis = 0; axis < 3; ++axis) {
    // No simple share of a cell, so that no flat part of a mesh falls on the centres of cells.
    const double margin = container.is_flat_across(axis) ? 0 : 0.87 * cell;
    block.low[axis] -= margin;
    block.high[axis] += margin;
    counts[axis] = std::ceil(block.extent()[axis] / cell - 1e-6);
  }
  std::string corners;
  for (int k = 0; k < 8; ++k) {
    const Vec3 corner{(k % 4 == 1 || k % 4 == 2 ? block.high : block.low).x,
                      (k % 4 >= 2 ? block.high : block.low).y, (k >= 4 ? block.high : block.low).z};
    corners += fmt::format("    {}\n", foam_vector(metres * corner));
  }
  return fmt::format(R"(
vertices
(
{});

blocks (hex (0 1 2 3 4 5 6 7) ({:.0f} {:.0f} {:.0f}) simpleGrading (1 1 1));

boundary
(
{});
)",
                     corners, counts.x, counts.y, counts.z, block_boundary(container));
}

std::string snappy_dict(const PackingReport& report) {
  const std::optional<Vec3> pore = roomy_pore(report.packing);
  if (!pore) throw InputError("--openfoam: no pore was found, so there is nothing to mesh");
  std::string names;
  std::string types;
  for (const Patch& patch : snapped_patches(report)) {
    names += fmt::format("            {0} {{ name {0}; }}\n", patch.name);
    if (patch.kind != PatchKind::wall)
      types += fmt::format("                {} {{ level (1 1); patchInfo {{ type patch; }} }}\n",
                           patch.name);
  }
  const std::string geometry = fmt::format(R"(    container.stl
    {{
        type triSurfaceMesh;
        name container;
        regions
        {{
{}        }}
    }}
)",
                                           names);
  const std::string surface = fmt::format(R"(        container
        {{
            level (1 1);
            patchInfo {{ type wall; }}
            regions
            {{
{}            }}
        }}
)",
                                          types);
  return fmt::format(R"(
castellatedMesh true;
snap true;
addLayers false;
mergeTolerance 1e-6;

geometry
{{
    grains.stl {{ type triSurfaceMesh; name grains; }}
{}}}

castellatedMeshControls
{{
    // A point in the pores.
    locationInMesh {};
    refinementSurfaces
    {{
        // Each level halves the cells at the surface.
        grains {{ level (1 1); patchInfo {{ type wall; }} }}
{}    }}
    refinementRegions {{}}
    features ();
    resolveFeatureAngle 30;
    nCellsBetweenLevels 1;
    // With this on, more cells in narrow pores are removed, and the pore volume falls by 2%.
    useTopologicalSnapDetection false;
    minRefinementCells 0;
    maxLocalCells 2000000000;
    maxGlobalCells 2000000000;
    allowFreeStandingZoneFaces true;
}}

snapControls
{{
    nSmoothPatch 3;
    tolerance 2;
    nSolveIter 30;
    nRelaxIter 5;
    nFeatureSnapIter 5;
    implicitFeatureSnap true;
    explicitFeatureSnap false;
    multiRegionFeatureSnap false;
}}

addLayersControls
{{
    relativeSizes true;
    layers {{}}
    expansionRatio 1.2;
    finalLayerThickness 0.3;
    minThickness 0.1;
    nGrow 0;
    featureAngle 60;
    nRelaxIter 3;
    nSmoothSurfaceNormals 1;
    nSmoothNormals 3;
    nSmoothThickness 10;
    maxFaceThicknessRatio 0.5;
    maxThicknessToMedialRatio 0.3;
    minMedialAxisAngle 90;
    nBufferCellsNoExtrude 0;
    nLayerIter 50;
}}

meshQualityControls
{{
    maxNonOrtho 65;
    // checkMesh fails a skewness of 4, at the boundary too.
    maxBoundarySkewness 3.5;
    maxInternalSkewness 3.5;
    maxConcave 80;
    // These two have units, and would refuse the cells of a fine powder.
    minVol -1e30;
    minArea -1;
    minTetQuality 1e-15;
    minTwist 0.02;
    minDeterminant 0.001;
    minFaceWeight 0.05;
    minVolRatio 0.01;
    minTriangleTwist -1;
    nSmoothScale 4;
    errorReduction 0.75;
}}
)",
                     names.empty() ? "" : geometry,
                     foam_vector(report.packing.unit.metres() * *pore),
                     names.empty() ? "" : surface);
}

constexpr std::string_view control_dict = R"(
application simpleFoam;
startFrom startTime;
startTime 0;
stopAt endTime;
endTime 1000;
deltaT 1;
writeControl timeStep;
writeInterval 1000;
writeFormat binary;
writePrecision 12;
)";

constexpr std::string_view fv_schemes = R"(
// Meshing needs only the names of these.
ddtSchemes {}
gradSchemes {}
divSchemes {}
laplacianSchemes {}
interpolationSchemes {}
snGradSchemes {}
)";

}  // namespace

void add_openfoam_case(const Settings& settings, const PackingReport& report, Outputs& outputs) {
  const Setting& folder = *settings.find("openfoam");
  if (folder.text() == "-" || folder.text().empty()) folder.refuse("a case is a folder; name one");
  read_surface_options(settings, report.packing);
  read_cell_size(settings, report);
  const std::filesystem::path surfaces = folder.path() / "constant" / "triSurface";
  outputs.add_with_folders(surfaces / "grains.stl", [settings, &report](const auto& path) {
    // The faces of a cut would lie on the block's, where a mesher cannot tell the two apart.
    write_grains_stl(path, report, read_surface_options(settings, report.packing),
                     PeriodicFaces::whole, Unit{});
  });
  outputs.add_with_folders(surfaces / "container.stl", [&report](const auto& path) {
    std::vector<Patch> patches = snapped_patches(report);
    if (patches.empty()) patches = patches_of(report);
    write_patches_stl(path, patches, report.packing.unit.metres());
  });
  const auto add = [&](const char* name, const std::function<std::string()>& body) {
    outputs.add_with_folders(folder.path() / "system" / name, [=](const auto& path) {
      lm::write_text(path, foam_dictionary(name, body()));
    });
  };
  add("blockMeshDict",
      [settings, &report] { return block_mesh_dict(report, read_cell_size(settings, report)); });
  add("snappyHexMeshDict", [&report] { return snappy_dict(report); });
  // The user's own solver settings stay, when a new bed goes into their case.
  for (const auto& [name, body] : std::map<std::string_view, std::string_view>{
           {"controlDict", control_dict}, {"fvSchemes", fv_schemes}, {"fvSolution", ""}}) {
    std::error_code unknown;
    if (!std::filesystem::exists(folder.path() / "system" / name, unknown))
      add(name.data(), [text = body] { return std::string(text); });
  }
}

}  // namespace grainpack
