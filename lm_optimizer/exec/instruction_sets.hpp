// Only functions with these attributes may hold the instructions, so that one binary runs anywhere.
#pragma once

#ifdef __x86_64__
#define LM_AVX2 __attribute__((target("avx2,fma")))
#define LM_AVX512 __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,fma")))
#define LM_PROCESSOR_HAS(feature) (__builtin_cpu_supports(feature) != 0)
#else
#define LM_PROCESSOR_HAS(feature) false
#endif

namespace lm {

inline bool has_avx2() { return LM_PROCESSOR_HAS("avx2") && LM_PROCESSOR_HAS("fma"); }

inline bool has_avx512() {
  return LM_PROCESSOR_HAS("avx512dq") && LM_PROCESSOR_HAS("avx512vl") &&
         LM_PROCESSOR_HAS("avx512bw");
}

}  // namespace lm
