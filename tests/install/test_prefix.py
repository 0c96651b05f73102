"""`cmake --install` and CPack, from the build at hand."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from usage import PARTS, SOURCE, run, use_library, use_programs


def test_the_programs_find_their_modules_and_data(prefix):
    use_programs(prefix / "bin")


@pytest.mark.parametrize("program", ["grainpack", "meparalel"])
def test_the_programs_start_without_cuda_libraries(prefix, program):
    libraries = run("ldd", prefix / "bin" / program)
    assert "libc.so" in libraries
    assert not re.search(r"lib(cuda|cublas|cusolver|cupti|nv)", libraries)


def test_only_its_module_links_mpi(prefix):
    binaries = [*prefix.glob("bin/*"), *prefix.rglob("*.so")]
    linking = {path.name for path in binaries if "libmpi" in run("ldd", path)}
    assert linking == {path.name for path in prefix.rglob("liblm_mpi.so")}
    assert not any("MPI::" in path.read_text() for path in prefix.rglob("*.cmake"))


def test_the_module_for_mpi_is_installed(prefix, build):
    if not (build / "lib/liblm_mpi.so").exists():
        pytest.skip("built without MPI")
    run(prefix / "bin/grainpack", "pack", "--mpi", "--count=50", "--porosity=0.6", "-o", "bed.csv")


def test_the_program_does_without_that_module(prefix):
    shutil.copytree(prefix, "bare", ignore=shutil.ignore_patterns("liblm_mpi.so", "*.a"))
    pack = ["bare/bin/grainpack", "pack", "--count=50", "--porosity=0.6", "-o", "bed.csv"]
    run(*pack)
    result = subprocess.run([*pack, "--mpi"], capture_output=True, text=True)
    assert result.returncode == 2
    assert "built without MPI" in result.stderr


def test_nothing_points_back_to_the_checkout(prefix, build):
    binaries = [*prefix.glob("bin/*"), *prefix.rglob("*.so")]
    text = run("readelf", "--dynamic", *binaries)
    text += "".join(path.read_text() for path in prefix.rglob("*.cmake"))
    assert "$ORIGIN" in text
    assert f"{SOURCE}/" not in text
    assert f"{build}/" not in text


def test_the_modules_know_where_the_toolkit_is(prefix):
    modules = list(prefix.rglob("lib*_cu*.so"))
    if not modules:
        pytest.skip("built without CUDA")
    for module in modules:
        text = run("readelf", "--dynamic", module)
        folders = re.search(r"r(?:un)?path: \[(.*)]", text)[1].split(":")
        library = re.search(r"libcu(blas|pti)\.so\.\d+", text)[0]
        # A distribution's toolkit is in the system's own folder, and needs no run path.
        places = [*Path("/usr/lib").glob("*-linux-gnu"), *map(Path, folders)]
        assert any((place / library).exists() for place in places), module


@pytest.mark.parametrize("part", PARTS)
def test_find_package_gives_each_part_alone(prefix, part):
    use_library(part, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_an_unknown_component_is_refused(prefix):
    consumer = Path(__file__).with_name("consumer")
    configure = ["cmake", consumer, "-DPART=paker", f"-DCMAKE_PREFIX_PATH={prefix}"]
    result = subprocess.run(configure, capture_output=True, text=True)
    assert result.returncode != 0
    assert "no component paker" in result.stderr


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_the_debian_package_needs_no_cuda_or_mpi(build, tmp_path):
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libvtk9" in depends
    assert "libopenblas" in depends
    assert not re.search("cuda|cublas|cusolver|cupti|nvidia|mpi", depends)
    suggests = run("dpkg-deb", "--field", package, "Suggests")
    assert ("mpi-default-bin" in suggests) == (build / "lib/liblm_mpi.so").exists()
    run("dpkg-deb", "--extract", package, "root")
    use_programs(tmp_path / "root/usr/bin")
