#pragma once

/// Compiles a function for AVX-512, AVX2 and SSE2; the loader picks the widest that the CPU has.
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define VECTOR_CLONES [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define VECTOR_CLONES
#endif
