"""Makes the particle beds that discrete-element simulations start from.

>>> import grainpack
>>> bed = grainpack.pack(count=1000, sieve=grainpack.DATA_DIR / "ottawa_f65.csv", porosity=0.38)
>>> bed.positions.shape
(1000, 3)
"""

from pathlib import Path

from grainpack._errors import Error, InputError, PackingWarning, TimeLimit, Unreachable
from grainpack._native import version as __version__
from grainpack._packing import Packing, Picture, from_arrays, inspect, load, pack

__all__ = [
    "DATA_DIR",
    "Error",
    "InputError",
    "Packing",
    "PackingWarning",
    "Picture",
    "TimeLimit",
    "Unreachable",
    "__version__",
    "from_arrays",
    "inspect",
    "load",
    "pack",
]

DATA_DIR = Path(__file__).parent / "share" / "grainpack" / "data"
"""The folder of the sample sieve curve, ottawa_f65.csv."""
