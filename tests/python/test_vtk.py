"""VTK files, against VTK's own writers and readers and against meshio."""

import json
import re
from pathlib import Path

import meshio
import numpy as np
import pytest
import pyvista
from vtkmodules.vtkIOLegacy import vtkDataSetWriter
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter, vtkXMLUnstructuredGridWriter

import grainpack

COUNT = 3000
BOX = {"box": (1, 1, 1), "unit": "m"}


@pytest.fixture
def cloud():
    random = np.random.default_rng(5)
    data = pyvista.PolyData(random.uniform(0.1, 0.9, (COUNT, 3)))
    # Multiples of a power of two have few enough digits for VTK's text.
    data.points = np.round(data.points * 16) / 16
    data["velocity"] = random.normal(size=(COUNT, 3))
    data["Radius"] = (random.integers(1, 4, COUNT) / 128).astype(np.float32)
    data["id"] = random.permutation(COUNT).astype(np.int64) + 2**60
    data["type"] = random.integers(1, 4, COUNT).astype(np.uint8)
    data["density"] = 1000.0 * data["type"]
    data.point_data["grain name"] = [f"grain {k}" for k in range(COUNT)]
    data.cell_data["radius"] = np.ones(COUNT)
    data.field_data["note"] = ["two", "lines of text" * 20]
    data.point_data.VTKObject.GetArray("velocity").SetComponentName(1, "side ways")
    data.point_data.active_vectors_name = "velocity"
    return data


def assert_same(name, cloud):
    loaded = grainpack.load(name, **BOX)
    assert np.array_equal(loaded.positions, cloud.points)
    arrays = {"Radius": "radii", "id": "ids", "type": "species", "density": "densities"}
    for array, attribute in arrays.items():
        assert getattr(loaded, attribute).tolist() == cloud.point_data[array].tolist()


@pytest.mark.parametrize("compressor", ["None", "ZLib", "LZ4", "LZMA"])
@pytest.mark.parametrize("mode", ["Ascii", "Binary", "Appended", "Raw"])
def test_every_xml_form_of_vtk_reads(cloud, mode, compressor):
    forms = [
        ("a.vtp", vtkXMLPolyDataWriter(), cloud, "LittleEndian", "UInt32"),
        (
            "a.vtu",
            vtkXMLUnstructuredGridWriter(),
            cloud.cast_to_unstructured_grid(),
            "BigEndian",
            "UInt64",
        ),
    ]
    for name, writer, data, order, header in forms:
        writer.SetInputData(data)
        writer.SetFileName(name)
        getattr(writer, "SetDataModeTo" + mode.replace("Raw", "Appended"))()
        getattr(writer, "SetCompressorTypeTo" + compressor)()
        getattr(writer, "SetByteOrderTo" + order)()
        getattr(writer, "SetHeaderTypeTo" + header)()
        writer.SetEncodeAppendedData(mode != "Raw")
        writer.Write()
        assert_same(name, cloud)


@pytest.mark.parametrize("version", [42, 51])
@pytest.mark.parametrize("form", ["ASCII", "Binary"])
def test_every_legacy_form_of_vtk_reads(cloud, form, version):
    for data in (cloud, cloud.cast_to_unstructured_grid()):
        writer = vtkDataSetWriter()
        writer.SetInputData(data)
        writer.SetFileName("a.vtk")
        writer.SetFileVersion(version)
        getattr(writer, "SetFileTypeTo" + form)()
        writer.Write()
        assert_same("a.vtk", cloud)


@pytest.mark.parametrize("name", ["a.vtu", "a.vtk"])
def test_the_files_of_meshio_read(cloud, name):
    arrays = {key: cloud.point_data[key] for key in ("Radius", "id", "type", "density")}
    cells = [("vertex", np.arange(COUNT).reshape(-1, 1))]
    meshio.Mesh(cloud.points, cells, point_data=arrays).write(name)
    assert_same(name, cloud)


def test_meshio_reads_our_vtu(bed):
    bed.save("bed.vtu")
    mesh = meshio.read("bed.vtu")
    assert np.array_equal(mesh.points, bed.positions)
    assert np.array_equal(mesh.point_data["radius"], bed.radii)
    header = json.loads(pyvista.read("bed.vtu").field_data["grainpack"].tobytes())
    assert header["count"] == len(bed)


@pytest.mark.parametrize("name", ["b.vtp", "b.vtu", "b.vtk"])
def test_vtk_finds_species_and_densities_in_our_files(cloud, name):
    cloud.save("a.vtp")
    loaded = grainpack.load("a.vtp", **BOX)
    with pytest.warns(grainpack.PackingWarning, match='left out: .*"velocity"'):
        loaded.save(name)
    written = pyvista.read(name)
    assert np.array_equal(written["species"], cloud["type"])
    assert np.array_equal(written["density"], cloud["density"])


@pytest.mark.parametrize("count", [COUNT - 1, COUNT + 1, 10**8, 10**12, -1])
@pytest.mark.parametrize("binary", [False, True])
def test_a_false_number_of_points_is_damage(cloud, binary, count):
    cloud.save("a.vtp", binary=binary)
    text = Path("a.vtp").read_bytes()
    Path("a.vtp").write_bytes(re.sub(rb'(NumberOfPoints=")\d+', rb"\g<1>%d" % count, text))
    with pytest.raises(grainpack.InputError, match="damaged"):
        grainpack.load("a.vtp", **BOX)


def test_each_false_count_in_a_legacy_file_is_refused(bed):
    bed.save("bed.vtk")
    whole = Path("bed.vtk").read_bytes()
    heading = rb"\n(FIELD FieldData|POINTS|POINT_DATA|VERTICES \d+|radius 1|grainpack 1) (\d+)"
    counts = list(re.finditer(heading, whole))
    assert len(counts) >= 7
    for match in counts:
        for false in (int(match[2]) + 90, 2**29, 2**40):
            Path("bad.vtk").write_bytes(
                whole[: match.start(2)] + b"%d" % false + whole[match.end(2) :]
            )
            with pytest.raises(grainpack.InputError, match="damaged"):
                grainpack.load("bad.vtk")
