"""`python -m grainpack` is the command, where pip's folder of scripts is not on the PATH."""

from grainpack._programs import grainpack

grainpack()
