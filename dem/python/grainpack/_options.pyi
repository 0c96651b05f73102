# The command's options as keywords, for editors and type checkers. None leaves one out.

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

File: TypeAlias = str | os.PathLike[str]
# A number in `unit`, or text with a unit of its own, such as "0.2mm".
_Length: TypeAlias = float | str
_Lengths: TypeAlias = str | Sequence[_Length] | NDArray[Any]

class PictureOptions(TypedDict, total=False):
    picture_size: str | Sequence[int] | None
    view: str | Sequence[float] | None
    cut_away: str | None
    color_by: str | None
    force_chains: bool | None

class SaveOptions(PictureOptions, total=False):
    output: File | Sequence[File] | None
    decks: bool | None
    test: Literal["triaxial", "oedometer", "unconfined"] | None
    paraview: File | None
    contacts: File | None
    bonds: File | None
    bodies: File | None
    surface: File | None
    curves: File | None
    voxel_size: _Length | None
    shrink: float | None
    bridge: float | None
    triangles: int | None
    openfoam: File | None
    cell_size: _Length | None

class _BedOptions(TypedDict, total=False):
    unit: str | None
    shape: str | None
    box: _Lengths | None
    cylinder: _Lengths | None
    annulus: _Lengths | None
    sphere: _Length | None
    mesh: File | Sequence[File] | None
    origin: _Lengths | None
    obstacle: File | Sequence[File] | None
    mesh_unit: str | None
    inside: _Lengths | None
    periodic: str | None
    fill_height: _Length | None
    up: Literal["x", "y", "z"] | None
    dim: int | None
    density: float | None
    young: float | None
    poisson: float | None
    friction: float | None
    wall_friction: float | None
    restitution: float | None
    gravity: float | None
    threads: int | None
    contact_gap: float | None

class _FileOptions(SaveOptions, total=False):
    encoding: str | None
    quiet: bool | None
    json: File | None

class ArrayOptions(_BedOptions, total=False):
    tile: str | Sequence[int] | NDArray[Any] | None
    cut: bool | None

class LoadOptions(ArrayOptions, _FileOptions, total=False): ...

class PackOptions(_BedOptions, _FileOptions, total=False):
    diameter: _Length | None
    sizes: str | None
    sieve: File | tuple[ArrayLike, ArrayLike] | Mapping[float, float] | ArrayLike | None
    diameters: File | ArrayLike | None
    by: Literal["number", "mass"] | None
    trim: _Lengths | None
    sieve_unit: str | None
    sieve_column: str | int | None
    sieve_kind: Literal["passing", "retained", "bins"] | None
    sheet: str | int | None
    species: Sequence[Mapping[str, object]] | None
    layers: Sequence[Mapping[str, object]] | None
    size_is: Literal["volume", "width"] | None
    count: float | None
    solid_fraction: float | None
    porosity: float | None
    void_ratio: float | None
    relative_density: float | None
    allow_scale: bool | None
    start: File | None
    fixed: File | None
    state: Literal["free", "jammed", "dense", "filled", "stressed", "settled"] | None
    stress: float | Sequence[float] | NDArray[Any] | None
    gap: _Length | None
    seed: int | None
    backend: Literal["auto", "serial", "cpu", "cuda"] | None
    solver: Literal["sparse", "dense"] | None
    time_limit: float | None
    checkpoint: File | None
    checkpoint_every: float | None
    series: File | None
    profile: File | Sequence[File] | None
    counters: bool | None
    trace: File | None
    resources: File | None
