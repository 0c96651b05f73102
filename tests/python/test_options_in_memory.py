"""`save` and `inspect` of a bed in memory, against the commands on its .vtp file."""

import json
import re
from pathlib import Path

import pytest
from sample_beds import arrays_of, outcome_of_saving, sample_bed, take_files

import grainpack

CASES = [
    ("graded", "out.csv", {"unit": "um", "contact_gap": 0.2, "bonds": "bonds.csv"}),
    ("graded", "out.data", {"decks": True, "young": 7e10, "friction": 0.2, "density": 900}),
    ("graded", "out.vtp", {"threads": 1, "quiet": True}),
    ("friction", "out.data", {"tile": "2,1,1", "decks": True, "young": 1e9}),
    ("discs", "out.xyz", {"cut": True, "box": "6,6"}),
    ("clumps", "out.vtp", {"tile": "2,2,2", "cut": True, "sphere": 8, "origin": "5,5,5"}),
    ("ellipsoids", "out.vtu", {"unit": "mm", "bodies": "bodies.csv"}),
    ("mesh", "out.vtk", {"contact_gap": 0.3, "contacts": "contacts.vtp"}),
    ("layers", "out.xyzd", {"gravity": 1.6}),
]


@pytest.mark.parametrize(("name", "path", "options"), CASES)
def test_save_writes_what_convert_writes(name, path, options, command):
    bed = sample_bed(name)
    before = arrays_of(bed)
    Path("stored").mkdir()
    bed.save("stored/bed.vtp")
    run = command("convert", "stored/bed.vtp", path, **options)
    assert run.returncode == 0, run.stderr
    expected = take_files()
    told = re.findall("warning: (.*)", run.stderr.replace("stored/bed.vtp", "the bed"))
    assert outcome_of_saving(bed, path, **options) == (expected, told)
    assert arrays_of(bed) == before


@pytest.mark.parametrize("options", [{"threads": 1}, {"contact_gap": 0.2, "unit": "um"}])
def test_inspect_measures_what_the_command_measures(options, command):
    bed = sample_bed("graded")
    bed.save("bed.vtp", json="saved.json", **options)
    bed.save("bed.vtp")
    assert command("inspect", "bed.vtp", json="command.json", **options).returncode == 0
    measures = grainpack.inspect(bed, json="inspected.json", **options)
    for file in "command.json", "saved.json", "inspected.json":
        assert json.loads(Path(file).read_text()) == measures


def test_what_the_first_file_loses_is_still_told():
    _, told = outcome_of_saving(sample_bed("foreign"), "bed.vtp", unit="mm")
    assert any("charge" in text for text in told)
    assert any("numbers of its bodies" in text for text in told)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "cp1252"}, "--encoding cp1252: a bed in memory"),
        ({"seed": 2}, "seed is not an option of"),
        ({"contact_gap": -1}, "--contact-gap -1"),
        ({"threads": 0}, "--threads 0"),
        ({"tile": (2, 1, 1)}, "the bed has walls across x"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    bed = sample_bed("graded")
    with pytest.raises(grainpack.InputError, match=message):
        bed.save("bed.vtp", **options)
    with pytest.raises(grainpack.InputError, match=message):
        grainpack.inspect(bed, **options)
    assert take_files() == {}


@pytest.mark.parametrize("state", [{}, {"state": "stressed", "stress": 1e4}])
def test_the_core_of_a_pressed_bed_stays_in_the_bed_when_its_tube_is_made_longer(state):
    bed = grainpack.pack(count=300, cylinder="5,auto", **state)
    longer = grainpack.inspect(bed, cylinder=(5, 30), origin=(0, 0, -6))
    own = grainpack.inspect(bed)["core_porosity"]
    assert longer["core_porosity"] == pytest.approx(own, abs=0.005)
