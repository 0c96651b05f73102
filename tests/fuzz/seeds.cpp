#include "tests/fuzz/seeds.hpp"

#include <fmt/format.h>

#include <sstream>

#include "dem/io/checkpoint/encoding.hpp"
#include "dem/io/format_table.hpp"
#include "dem/io/formats/header.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {

std::vector<std::string> sieve_seeds() {
  return {
      "\nsize_mm,percent_passing\n0.1,0\n0.2,35\n0.4,90\n0.8,100\n",
      "\nSample A\n\nSieve (um);Retained (g)\n850;0\n425;12,5\n212;60,1\n106;20\nPan;0,4\n",
      ("\nSieve No.\tOpening (mm)\tMass retained\t% retained\t% finer\n#10\t2.0\t0\t0\t100\n"
       "#20\t0.85\t20\t40\t60\n#40\t0.425\t30\t60\t0\nTotal\t\t50\t100\t\n"),
      "\n\"Sieve\",\"Size\",\"Passing\"\n3/8 in,9.5 mm,100%\nNo. 4,4.75 mm,80%\nNo. 200,75 um,0%\n",
      "mm bins\nsize,volume\n0.1-0.2,30\n0.2-0.5,50\n0.5-1,20\n",
      "\nfrom (um),to (um),number %\n10,20,30\n20,50,70\n",
      "=B\nsize (mm),A passing,B passing\n1,0,0\n2,40,70\n4,100,100\n",
      "\nsize (mm),1,2,4\npassing,0,40,100\n",
      "mm passing\n0.1 0\n0.2 0.5\n0.4 1\n",
      "diameters\n1\n2.5\n1e-1\n",
      "diameters\nid;radius (mm)\n1;0,5\n2;0,75\n",
  };
}

std::vector<std::string> packing_seeds() {
  std::vector<std::string> seeds{
      "csv boxed\nid,x,y,z,radius\n1,1,1,1,0.5\n2,2,1,1,0.5\n",
      "csv flat\nX (mm);Y (mm);Diameter (mm)\n1,5;1;1\n3;1;1\n",
      ("dump\nITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp ff\n0 9\n0 9\n"
       "0 9\nITEM: ATOMS id type xs ys zs radius\n1 1 0.1 0.1 0.1 0.5\n2 1 0.3 0.1 0.1 0.5\n"),
      "yade boxed\n#format x_y_z_r\n1 1 1 0.5\n2 1 1 0.5\n",
  };
  const Scratch scratch;
  PackingReport report{.packing = {.grains = {{{1, 1, 0}, 0.5}, {{2, 1, 0}, 0.5}}, .ids = {1, 2}}};
  for (const ContainerKind& kind : container_kinds().first(3)) {
    const bool round = kind.round_axes > 0;
    report.packing.container = {
        .kind = &kind,
        .bounds = {.low = {-4, -4, -4}, .high = {4, 4, 4}, .periodic = {!round, false, false}},
        .fill_height = round ? std::optional(6.0) : std::nullopt};
    report.packing.state = round ? State::settled : State::free;
    seeds.push_back("header\n" + header_json(report));
    for (const char* name : {"data", "xyz", "xyzd"}) {
      std::ranges::find(formats(), name, &Format::name)->write(scratch / name, report);
      if (name == std::string_view("xyzd")) continue;
      seeds.push_back(fmt::format("{}\n{}", name, scratch.read(name)));
    }
  }
  seeds.push_back("xyzd flat\n" + scratch.read("xyzd"));
  return seeds;
}

std::vector<std::string> checkpoint_seeds() {
  std::vector<Grain> grains{{{1, 1, 0}, 0.5}, {{2, 1, 0}, 0.5}};
  std::vector<std::uint32_t> ids{1, 0};
  std::vector<float> momentum{1, 2, 3, 4, 0, 0, 0, 0};
  std::vector<double> numbers{1.5, 1, 1, 2};
  Checkpoint checkpoint{"separate", {{"run.start", 1}}};
  const Archive archive{checkpoint, true};
  archive("bodies.grains", grains);
  archive("bodies.searched", grains);
  archive("bodies.ids", ids);
  archive("bodies.momentum", momentum);
  archive("scalings", numbers);
  archive("costs", numbers);
  std::ostringstream file;
  write_checkpoint(file, {"0.1.0", {{"seed", "1"}}}, checkpoint);

  std::string format_1 =
      "grainpack checkpoint 1\n"
      R"({"version":"0.1.0","job":{"state":"dense","dimension":"3"},"calls":[{"name":"compress",)"
      R"("part":"trade","values":{"round":8}}],"values":{"plan.count":2,"bed.searched_length":4},)"
      R"("lengths":{"grains":2,"searched":2,"ranks":2,"momentum":2,"scalings":2,"costs":4}})"
      "\n";
  for (const char* name :
       {"bodies.grains", "bodies.searched", "bodies.ids", "bodies.momentum", "scalings", "costs"}) {
    for (const std::byte byte : checkpoint.arrays[name]) format_1 += static_cast<char>(byte);
  }
  return {file.str().substr(0, file.str().size() - sizeof(std::uint32_t)), format_1};
}

std::vector<std::string> sizes_seeds() {
  return {
      "uniform:1,2",
      "loguniform:75um,2mm\n0.1,1\nmass\nmm\n2",
      "lognormal:1e-3,0.4\n\nnumber\nm\n3",
      "lognormal:1,0.5,0.5,2in\n\nmass\ncm",
      "classes:1=50%,1.4=50,3nm=0\n0.5,3",
  };
}

std::vector<std::string> job_seeds() {
  return {
      "format = 1\ncount = 100\nsolid-fraction = 0.5\nseed = 7\ngap = \"1cm\"\nquiet = true\n",
      ("sizes = 'uniform:1,2'\nbox = [9, 9, 'auto']\nperiodic = 'xy'\ncount = 1e2\n"
       "state = 'dense'\noutput = ['a.vtp', 'b.csv']  # two\n"),
      ("unit = 'mm'\ndiameter = 5\ncylinder = [40, 90]\nfill_height = 30\nstate = 'settled'\n"
       "young = 1e7\npoisson = 0.2\ndensity = 1000\ngravity = 1.6\nup = 'z'\n"),
      ("dim = 2\nsphere = 20\nstate = 'stressed'\nstress = 1e3\ncount = 50\nallow-scale = true\n"
       "backend = 'cpu'\nthreads = 2\ntime-limit = 5\ncontact-gap = 0.01\n"),
      "sizes = 'loguniform:1,4'\nbox = '9,9,9'\nstate = 'filled'\nsolver = 'dense'\nby = 'mass'\n",
      "sizes = 'lognormal:1,0.3'\ntrim = [0.5, 2]\nsphere = 9\nvoid-ratio = 1.2\n",
  };
}

std::vector<std::string> mesh_seeds() {
  return {
      ("stl\nsolid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
       "endloop\nendfacet\nendsolid s\n"),
      "stl\n" + std::string(80, ' ') + '\1' + std::string(53, '\0'),
      "obj\n# square\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 \\\n0\nvn 0 0 1\nf 1//1 2//1 3//1 -1\n",
      ("ply\nply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
       "property double z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
       "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"),
      ("ply\nply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty char x\n"
       "property char y\nproperty char z\nelement face 1\n"
       "property list uchar uchar vertex_indices\nend_header\n123132321\3\2\1") +
          std::string(1, '\0'),
  };
}

}  // namespace grainpack::test
