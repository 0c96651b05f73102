"""What the configuration makes of each CUDA toolkit and list of architectures."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from usage import SOURCE, run

LIBRARY_ALONE = ["-DGRAINPACK_COMPONENTS=optimizer", "-DGRAINPACK_PROGRAMS=OFF"]


@pytest.fixture(autouse=True)
def _no_choice_in_the_environment(monkeypatch):
    for name in ["CUDAARCHS", "CUDACXX", "CUDAHOSTCXX"]:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def nvcc(build):
    found = re.search("CMAKE_CUDA_COMPILER:.*=(/.*)", (build / "CMakeCache.txt").read_text())
    return found[1] if found else pytest.skip("needs a CUDA toolkit")


def write_program(path, commands):
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\n{commands}\n")
    path.chmod(0o755)


def toolkit_that_compiles_nothing(version):
    root = Path("toolkit").resolve()
    write_program(
        root / "bin/nvcc",
        f"""[ "$1" = --version ] && echo "release {version}, V{version}.89" && exit
        echo "host_config.h:132: error: unsupported GNU version!"; exit 1""",
    )
    for name in ["include/cuda_runtime.h", "lib64/libcudart.so"]:
        (root / name).parent.mkdir()
        (root / name).touch()
    return f"-DCUDAToolkit_ROOT={root}"


def configure(*options):
    """Returns what CMake said, and the GPU code that the kernels will be compiled to."""
    command = ["cmake", "-S", SOURCE, "-B", "out", *LIBRARY_ALONE, *options]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    units = json.loads(Path("out/compile_commands.json").read_text())
    kernels = " ".join(unit["command"] for unit in units if unit["file"].endswith(".cu"))
    codes = re.findall(r"code=\[(.*?)\]", kernels)
    return " ".join(done.stdout.split()), {code for some in codes for code in some.split(",")}


@pytest.mark.parametrize(
    ("version", "reason"), [("11.8", "version 12 or later"), ("12.0", "unsupported GNU version")]
)
def test_an_unfit_toolkit_gives_a_cpu_build_and_says_why(version, reason):
    said, codes = configure(toolkit_that_compiles_nothing(version))
    assert re.search(f"CMake Warning.*no GPU back end.*{reason}", said)
    assert not codes


def test_the_default_covers_the_common_gpus(nvcc):
    common = {f"sm_{number}" for number in [75, 80, 86, 89, 90, 100, 120]}
    known = set(run(nvcc, "--list-gpu-code").split())
    assert configure(f"-DCMAKE_CUDA_COMPILER={nvcc}")[1] == common & known | {"compute_90"}


def test_the_users_architectures_are_taken(nvcc):
    _, codes = configure(f"-DCMAKE_CUDA_COMPILER={nvcc}", "-DCMAKE_CUDA_ARCHITECTURES=80-real;89")
    assert codes == {"sm_80", "sm_89", "compute_89"}


@pytest.mark.parametrize(
    ("option", "driver", "architecture"),
    [
        ("-DGRAINPACK_QUICK=ON", "echo 8.6; echo 8.6", 86),
        ("-DCMAKE_CUDA_ARCHITECTURES=native", "echo 8.1", 80),
        ("-DCMAKE_CUDA_ARCHITECTURES=native", "echo No devices were found; exit 6", 90),
    ],
)
def test_a_build_for_this_machine_follows_its_gpu(nvcc, monkeypatch, option, driver, architecture):
    write_program(Path("driver/nvidia-smi"), driver)
    monkeypatch.setenv("PATH", str(Path("driver").resolve()), prepend=os.pathsep)
    _, codes = configure(f"-DCMAKE_CUDA_COMPILER={nvcc}", option)
    assert codes == {f"sm_{architecture}", f"compute_{architecture}"}
