#pragma once

__device__ inline double widened_square(float x) { return static_cast<double>(x) * x + 1e-3; }
