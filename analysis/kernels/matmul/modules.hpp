// The entry points of the two BLAS modules. Both make c = a b for matrices stored by rows.
#pragma once

extern "C" {
const char* meparalel_openblas_core();
void meparalel_openblas_product(int threads, int n, const float* a, const float* b, float* c);
/// The matrices are on the device. Returns cuBLAS's status.
int meparalel_cublas_product(int n, const float* a, const float* b, float* c);
}
