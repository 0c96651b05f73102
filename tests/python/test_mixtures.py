import numpy as np
import pytest

import grainpack


def test_tables_give_the_bed_of_a_job_file(tmp_path):
    job = tmp_path / "job.toml"
    job.write_text(
        "box = [9, 9, 12]\nobstacle = ['sphere:3,4,4,4', 'cylinder:2,7,7']\n"
        "[[species]]\nname = 'a'\n[[species]]\nname = 'b'\ndiameter = 1.5\ndensity = 900\n"
        "[[layers]]\nheight = 6\nspecies = ['a']\nvoid-ratio = 1\n"
        "[[layers]]\nspecies = {a = 1, b = 2}\nvoid-ratio = 1.2\n"
    )
    bed = grainpack.pack(
        box=(9, 9, 12),
        obstacle=["sphere:3,4,4,4", "cylinder:2,7,7"],
        species=[{"name": "a"}, {"name": "b", "diameter": 1.5, "density": 900, "young": None}],
        layers=[
            {"height": 6, "species": ["a"], "void_ratio": 1},
            {"species": {"a": 1, "b": 2}, "void_ratio": 1.2},
        ],
    )
    assert np.array_equal(bed.positions, grainpack.pack(job).positions)
    assert set(bed.densities[bed.species == 2]) == {900}
    assert bed.summary["layers"][0]["solid_fraction"] == pytest.approx(0.5, abs=0.01)


def test_a_bed_from_arrays_can_be_packed_round(tmp_path):
    floor = grainpack.from_arrays([[2, 2, 1], [5, 5, 1]], 1, box=(7, 7, 7), unit="mm")
    floor.save(tmp_path / "floor.vtp")
    bed = grainpack.pack(fixed=tmp_path / "floor.vtp", count=100)
    assert len(bed) == 102
    assert np.array_equal(bed.positions[:2], floor.positions)


@pytest.mark.parametrize("tables", ["sand", {"share": 1}, [{}], [{"share": 1}, 2]])
def test_tables_must_be_a_list_of_dicts(tables):
    with pytest.raises(grainpack.InputError, match="list of dicts"):
        grainpack.pack(count=10, species=tables)
