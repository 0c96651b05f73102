"""The package against the program's own account of itself."""

import ast
import re
from pathlib import Path

import pytest

import grainpack


def flags_in(text):
    return set(re.findall(r"^ +(?:-o,)?--([a-z-]+)", text, re.MULTILINE))


def keywords_of(name):
    stub = ast.parse(Path(grainpack.__file__).with_name("_options.pyi").read_text())
    if name == "TypedDict":
        return set()
    (found,) = (node for node in stub.body if getattr(node, "name", None) == name)
    own = {field.target.id for field in found.body if isinstance(field, ast.AnnAssign)}
    return own.union(*(keywords_of(base.id) for base in found.bases))


@pytest.mark.parametrize(
    ("task", "stub"),
    [("pack", "PackOptions"), ("inspect", "LoadOptions"), ("convert", "LoadOptions")],
)
def test_the_stubs_name_every_option(task, stub, command):
    flags = flags_in(command(task, "--help").stdout)
    # The tables of a job file have no flags.
    tables = {"species", "layers"} if task == "pack" else set()
    # Only the program joins other processes.
    assert {flag.replace("-", "_") for flag in flags} - {"mpi"} | tables == keywords_of(stub)


def test_a_script_gets_the_resources_that_the_stubs_offer(tmp_path):
    grainpack.pack(count=10, resources=tmp_path / "resources.json")
    assert "peak_bytes" in (tmp_path / "resources.json").read_text()


def test_a_script_cannot_pack_with_other_processes():
    with pytest.raises(grainpack.InputError, match="mpi"):
        grainpack.pack(count=10, mpi=True)


def test_the_stubs_name_every_option_of_a_picture(command):
    group = command("pack", "--help").stdout.split("\nPicture:")[1].split("\n\n")[0]
    assert {flag.replace("-", "_") for flag in flags_in(group)} == keywords_of("PictureOptions")


def test_the_program_is_of_the_same_version(command):
    assert command("--version").stdout == f"grainpack {grainpack.__version__}\n"
    assert Path(command("--data-dir").stdout.strip()).samefile(grainpack.DATA_DIR)
