// Has those functions of one version of Neko by whose names the adapter tells which it is in.
#define HAS(name)                                                 \
  __attribute__((visibility("default"))) void hip_##name(void) {} \
  __attribute__((visibility("default"))) void cuda_##name(void) {}

#if YEAR == 2024
HAS(masked_red_copy)
#else
HAS(masked_gather_copy)
HAS(radd)
#endif
#if YEAR == 2026
HAS(global_reduce_add_xp)
#endif
