// Neko's entries beyond the element operators. The mock's own have plain loops, and count their
// calls. With MOCK_NEKO_IS_WRONG set, its tnsr3d is out by a part in a million.
#pragma once

#define MOCK_ENTRIES(X)                                                                            \
  X(gather_kernel,                                                                                 \
    (void* v, const int* m, const int* o, void* dg, void* u, const int* n, void* gd,               \
     const int* nb, void* b, void* bo, const int* op, void* stream),                               \
    (v, m, o, dg, u, n, gd, nb, b, bo, op, stream))                                                \
  X(scatter_kernel,                                                                                \
    (void* v, const int* m, void* dg, void* u, const int* n, void* gd, const int* nb, void* b,     \
     void* bo, void* stream),                                                                      \
    (v, m, dg, u, n, gd, nb, b, bo, stream))                                                       \
  X(tnsr3d,                                                                                        \
    (void* v, const int* nv, void* u, const int* nu, void* a, void* bt, void* ct, const int* nel), \
    (v, nv, u, nu, a, bt, ct, nel))                                                                \
  X(fdm_do_fast,                                                                                   \
    (void* e, void* r, void* s, void* d, const int* nl, const int* nel, void* stream),             \
    (e, r, s, d, nl, nel, stream))                                                                 \
  X(schwarz_toext3d, (void* a, void* b, const int* nx, const int* nel, void* stream),              \
    (a, b, nx, nel, stream))                                                                       \
  X(schwarz_toreg3d, (void* b, void* a, const int* nx, const int* nel, void* stream),              \
    (b, a, nx, nel, stream))                                                                       \
  X(schwarz_extrude,                                                                               \
    (void* a1, const int* l1, const char* f1, void* a2, const int* l2, const char* f2,             \
     const int* nx, const int* nel, void* stream),                                                 \
    (a1, l1, f1, a2, l2, f2, nx, nel, stream))                                                     \
  X(glsc3_many,                                                                                    \
    (void* h, void* w, void* v, void* mult, const int* j, const int* n, void* later_stream),       \
    (h, w, v, mult, j, n, later_stream))

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECLARE_ENTRY(name, parameters, arguments)                      \
  extern "C" [[gnu::visibility("default")]] void hip_##name parameters; \
  extern "C" [[gnu::visibility("default")]] void cuda_##name parameters;
MOCK_ENTRIES(DECLARE_ENTRY)
extern "C" [[gnu::visibility("default")]] double hip_glsc3(void* a, void* b, void* c, const int* n);
extern "C" [[gnu::visibility("default")]] double cuda_glsc3(void* a, void* b, void* c,
                                                            const int* n);

namespace mock_neko {

inline int own_calls = 0;
inline void* latest_later_stream = nullptr;

}  // namespace mock_neko
