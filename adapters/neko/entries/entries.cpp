// Neko's own entry points, under the names that the linker's --wrap sends their calls to.
#include "neko/entries/element_entries.hpp"
#include "neko/entries/host_copies.hpp"
#include "neko/entries/sum_entries.hpp"
#include "neko/entries/tensor_entries.hpp"
#include "neko/gather/joining.hpp"
#include "neko/step/watch.hpp"
#include "neko/this_library.hpp"

namespace {

using namespace semtune::neko;
using semtune::Backend;

using In = const void*;
using Out = void*;
using Count = const int*;
using Stream = void*;

bool is_left_as_unknown(Adapter& adapter, const Call& call, KnownEntries needed) {
  if (known_entries(call.backend) >= needed) return false;
  leave_to_neko(adapter, call, "its form in this version is not known");
  return true;
}

[[gnu::destructor]] void at_exit() {
  report_at_exit(&glb_cmd_queue != nullptr && glb_cmd_queue != nullptr);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)
#define LIST(...) __VA_ARGS__

#define NEKOS_OWN(backend, name)                                                 \
  [] {                                                                           \
    static auto* const function =                                                \
        nekos_function<decltype(__wrap_##backend##_##name)>(#backend "_" #name); \
    return function;                                                             \
  }()

// The body sees `adapter`, `call` and the parameters. An empty call needs no device, so a rank
// without elements does not open one.
#define ENTRY_FOR(backend, name, parameters, arguments, is_empty, work, ...)            \
  extern "C" [[gnu::visibility("default")]] void __wrap_##backend##_##name parameters { \
    if (is_empty) return;                                                               \
    const auto nekos_own = [&] { NEKOS_OWN(backend, name) arguments; };                 \
    Call call{Backend::backend, library_precision, &glb_cmd_queue, Work{LIST work},     \
              std::ref(nekos_own)};                                                     \
    run(call, [&](Adapter& adapter) { __VA_ARGS__; });                                  \
  }
#define ENTRY(...) ENTRY_FOR(hip, __VA_ARGS__) ENTRY_FOR(cuda, __VA_ARGS__)

// These have the same form in October 2024 and in 2026.
#define ELEMENT_ENTRY(name, parameters, arguments, op, ...)  \
  ENTRY(name, parameters, arguments, *nelv == 0, (#op, *lx), \
        take_element_operator(adapter, call, kernels::op, {__VA_ARGS__, *nelv}))

// These are known only for some versions. In any other no argument is looked at, and all go on to
// Neko with two more, which covers the streams that entries tend to gain.
#define KNOWN_ENTRY(needed, name, parameters, arguments, sizes, ...)                              \
  ENTRY(name, (LIST parameters, Out later1, Out later2), (LIST arguments, later1, later2), false, \
        (#name), if (is_left_as_unknown(adapter, call, KnownEntries::needed)) return;             \
        call.work = Work{#name, LIST sizes}; __VA_ARGS__)
#define MESH_ENTRY(...) KNOWN_ENTRY(all_but_sums, __VA_ARGS__)
#define SUM_ENTRY(...) KNOWN_ENTRY(all, __VA_ARGS__)

#define IN_D In dx, In dy, In dz
#define IN_DT In dxt, In dyt, In dzt
#define IN_G In g11, In g22, In g33, In g12, In g13, In g23
#define IN_M In drdx, In dsdx, In dtdx, In drdy, In dsdy, In dtdy, In drdz, In dsdz, In dtdz
#define D dx, dy, dz
#define DT dxt, dyt, dzt
#define G g11, g22, g33, g12, g13, g23
#define M drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz

ELEMENT_ENTRY(ax_helm, (Out w, In u, IN_D, IN_DT, In h1, IN_G, Count nelv, Count lx),
              (w, u, D, DT, h1, G, nelv, lx), ax_helm, {w}, {u}, {h1, G}, {{D}, {DT}})

ELEMENT_ENTRY(ax_helm_vector,
              (Out au, Out av, Out aw, In u, In v, In w, IN_D, IN_DT, In h1, IN_G, Count nelv,
               Count lx),
              (au, av, aw, u, v, w, D, DT, h1, G, nelv, lx), ax_helm_vector, {au, av, aw},
              {u, v, w}, {h1, G}, {{D}, {DT}})

// This one alone takes the metric terms transposed.
ELEMENT_ENTRY(ax_helm_stress_vector,
              (Out au, Out av, Out aw, In u, In v, In w, IN_D, IN_DT, In h1, In drdx, In drdy,
               In drdz, In dsdx, In dsdy, In dsdz, In dtdx, In dtdy, In dtdz, In jacinv, In w3,
               Count nelv, Count lx),
              (au, av, aw, u, v, w, D, DT, h1, drdx, drdy, drdz, dsdx, dsdy, dsdz, dtdx, dtdy, dtdz,
               jacinv, w3, nelv, lx),
              ax_stress, {au, av, aw}, {u, v, w}, {h1, M, jacinv}, {{D}, {DT}, w3})

ELEMENT_ENTRY(opgrad, (Out ux, Out uy, Out uz, In u, IN_D, IN_M, In w3, Count nelv, Count lx),
              (ux, uy, uz, u, D, M, w3, nelv, lx), opgrad, {ux, uy, uz}, {u}, {M}, {{D}, {}, w3})

ELEMENT_ENTRY(dudxyz, (Out du, In u, In dr, In ds, In dt, IN_D, In jacinv, Count nelv, Count lx),
              (du, u, dr, ds, dt, D, jacinv, nelv, lx), dudxyz, {du}, {u}, {dr, ds, dt, jacinv},
              {{D}})

ELEMENT_ENTRY(conv1,
              (Out du, In u, In vx, In vy, In vz, IN_D, IN_M, In jacinv, Count nelv, Count gdim,
               Count lx),
              (du, u, vx, vy, vz, D, M, jacinv, nelv, gdim, lx), conv1, {du}, {u},
              {vx, vy, vz, M, jacinv}, {{D}})

ELEMENT_ENTRY(cdtp, (Out dtx, In x, In dr, In ds, In dt, IN_DT, In w3, Count nelv, Count lx),
              (dtx, x, dr, ds, dt, DT, w3, nelv, lx), cdtp, {dtx}, {x}, {dr, ds, dt},
              {{}, {DT}, w3})

ELEMENT_ENTRY(lambda2, (Out l2, In u, In v, In w, IN_D, IN_M, In jacinv, Count nelv, Count lx),
              (l2, u, v, w, D, M, jacinv, nelv, lx), lambda2, {l2}, {u, v, w}, {M, jacinv}, {{D}})

ELEMENT_ENTRY(convect_scalar, (Out du, In u, In cr, In cs, In ct, IN_D, Count nelv, Count lx),
              (du, u, cr, cs, ct, D, nelv, lx), convect_scalar, {du}, {u}, {cr, cs, ct}, {{D}})

MESH_ENTRY(gather_kernel,
           (Out v, Count m, Count o, In dg, Out u, Count n, In gd, Count nb, In b, In bo, Count op,
            Stream stream),
           (v, m, o, dg, u, n, gd, nb, b, bo, op, stream), (0),
           take_gather({adapter, call.backend, stream}, {v, dg, gd, b, bo, *m, *nb, *o, *n}, u,
                       static_cast<Combining>(*op)))

MESH_ENTRY(scatter_kernel,
           (Out v, Count m, In dg, Out u, Count n, In gd, Count nb, In b, In bo, Stream stream),
           (v, m, dg, u, n, gd, nb, b, bo, stream), (0),
           take_scatter({adapter, call.backend, stream}, {v, dg, gd, b, bo, *m, *nb, 0, *n}, u))

MESH_ENTRY(tnsr3d, (Out v, Count nv, In u, Count nu, In a, In bt, In ct, Count nel),
           (v, nv, u, nu, a, bt, ct, nel), (*nu, *nv),
           take_tnsr3d(adapter, call, v, u, {a, bt, ct}, *nel))

MESH_ENTRY(fdm_do_fast, (Out e, In r, In s, In d, Count nl, Count nel, Stream stream),
           (e, r, s, d, nl, nel, stream), (*nl), take_fdm(adapter, call, e, r, s, d, *nel, stream))

MESH_ENTRY(schwarz_toext3d, (Out a, In b, Count nx, Count nel, Stream stream),
           (a, b, nx, nel, stream), (*nx), take_toext(adapter, call, a, b, *nel, stream))

MESH_ENTRY(schwarz_toreg3d, (Out b, In a, Count nx, Count nel, Stream stream),
           (b, a, nx, nel, stream), (*nx), take_toreg(adapter, call, b, a, *nel, stream))

MESH_ENTRY(schwarz_extrude,
           (Out a1, Count l1, In f1, Out a2, Count l2, In f2, Count nx, Count nel, Stream stream),
           (a1, l1, f1, a2, l2, f2, nx, nel, stream), (*nx),
           take_extrude(adapter, call, {a1, *l1, f1}, {a2, *l2, f2}, *nel, stream))

SUM_ENTRY(glsc3_many, (Out h, In w, In v, In mult, Count j, Count n, Stream stream),
          (h, w, v, mult, j, n, stream), (0),
          take_glsc3_many(adapter, call, h, w, v, mult, *j, *n, stream))

SUM_ENTRY(project_on, (Out alpha, Out b, In xx, In bb, In mult, Out xbar, Count j, Count n),
          (alpha, b, xx, bb, mult, xbar, j, n), (0),
          take_project_on(adapter, call, {alpha, b, xx, bb, mult, xbar, *j, *n}))

SUM_ENTRY(project_ortho,
          (Out alpha, Out b, In xx, In bb, In mult, Out xm, Count j, Count n, Out norm),
          (alpha, b, xx, bb, mult, xm, j, n, norm), (0),
          take_project_ortho(adapter, call, {alpha, b, xx, bb, mult, xm, *j, *n}, norm))

// Only the flags for f64 wrap this one. In f32, later versions return another type.
#define GLSC3_FOR(backend)                                                                      \
  extern "C" [[gnu::visibility("default")]] double __wrap_##backend##_glsc3(                    \
      In a, In b, In c, Count n, Stream stream, Out later) {                                    \
    double sum = 0;                                                                             \
    const auto nekos_own = [&] { sum = NEKOS_OWN(backend, glsc3)(a, b, c, n, stream, later); }; \
    const Call call{                                                                            \
        Backend::backend, library_precision, &glb_cmd_queue, {"glsc3"}, std::ref(nekos_own)};   \
    run(call, [&](Adapter& adapter) {                                                           \
      if (!is_left_as_unknown(adapter, call, KnownEntries::all))                                \
        take_glsc3(adapter, call, &sum, a, b, c, *n, stream);                                   \
    });                                                                                         \
    return sum;                                                                                 \
  }
GLSC3_FOR(hip)
GLSC3_FOR(cuda)

// In another version than 1.0, no argument is looked at.
#define CFL_FOR(backend)                                                                          \
  extern "C" [[gnu::visibility("default")]] Real __wrap_##backend##_cfl(                          \
      const Real* dt, In u, In v, In w, IN_M, In dr, In ds, In dt_inverse, In jacinv, Count nel,  \
      Count lx, Out later1, Out later2) {                                                         \
    const auto nekos_own = [&] {                                                                  \
      return NEKOS_OWN(backend, cfl)(dt, u, v, w, M, dr, ds, dt_inverse, jacinv, nel, lx, later1, \
                                     later2);                                                     \
    };                                                                                            \
    if (known_entries(Backend::backend) != KnownEntries::all) return nekos_own();                 \
    return static_cast<Real>(                                                                     \
        take_cfl({*dt, {u, v, w}, {M}, {dr, ds, dt_inverse}, jacinv, *nel, *lx}, nekos_own));     \
  }
CFL_FOR(hip)
CFL_FOR(cuda)

// This is the runtime's function and not Neko's, so it has one form in every version.
#define COPY_FOR(backend)                                                                        \
  extern "C" [[gnu::visibility("default")]] int __wrap_##backend##MemcpyAsync(                   \
      Out to, In from, std::size_t bytes, int kind, Stream stream) {                             \
    static auto* const runtimes =                                                                \
        nekos_function<decltype(__wrap_##backend##MemcpyAsync)>(#backend "MemcpyAsync");         \
    const Copy copy{to, from, bytes, kind, stream};                                              \
    if (!copy.is_large_and_to_host()) return runtimes(to, from, bytes, kind, stream);            \
    int status = 0;                                                                              \
    const Call call{                                                                             \
        Backend::backend, library_precision, &glb_cmd_queue, {"a large copy to the host"}, [&] { \
          status = runtimes(to, from, bytes, kind, stream);                                      \
        }};                                                                                      \
    run(call, [&](Adapter& adapter) { take_copy(adapter, call, copy); });                        \
    return status;                                                                               \
  }
COPY_FOR(hip)
COPY_FOR(cuda)
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)
