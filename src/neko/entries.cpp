// Neko's own entry points, as of October 2024 and of 2026, under the names that the linker's --wrap
// sends their calls to. This file is built once per precision.
#include "neko/adapter.hpp"

// It is weak, so that the programs with which Neko's configure tries its flags still link.
extern "C" [[gnu::weak, gnu::visibility("default")]] void* glb_cmd_queue;

namespace {

using In = const void*;
using Out = void*;
using Count = const int*;

[[gnu::destructor]] void at_exit() {
  if (&glb_cmd_queue != nullptr && glb_cmd_queue != nullptr) semtune::neko::warn_if_never_called();
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)
#define ENTRY_FOR(backend, name, parameters, ...)                                                 \
  extern "C" [[gnu::visibility("default")]] void __wrap_##backend##_##name parameters {           \
    semtune::neko::run(semtune::core::Backend::backend, semtune::core::Precision::NEKO_PRECISION, \
                       &glb_cmd_queue, {__VA_ARGS__, *nelv, *lx});                                \
  }
#define ENTRY(...) ENTRY_FOR(hip, __VA_ARGS__) ENTRY_FOR(cuda, __VA_ARGS__)

#define IN_D In dx, In dy, In dz
#define IN_DT In dxt, In dyt, In dzt
#define IN_G In g11, In g22, In g33, In g12, In g13, In g23
#define IN_M In drdx, In dsdx, In dtdx, In drdy, In dsdy, In dtdy, In drdz, In dsdz, In dtdz
#define D {dx, dy, dz}
#define DT {dxt, dyt, dzt}
#define G g11, g22, g33, g12, g13, g23
#define M drdx, dsdx, dtdx, drdy, dsdy, dtdy, drdz, dsdz, dtdz

ENTRY(ax_helm, (Out w, In u, IN_D, IN_DT, In h1, IN_G, Count nelv, Count lx), "ax_helm", {w},
      {u, h1, G}, {D, DT})

ENTRY(ax_helm_vector,
      (Out au, Out av, Out aw, In u, In v, In w, IN_D, IN_DT, In h1, IN_G, Count nelv, Count lx),
      "ax_helm_vector", {au, av, aw}, {u, v, w, h1, G}, {D, DT})

// This one alone takes the metric terms transposed.
ENTRY(ax_helm_stress_vector,
      (Out au, Out av, Out aw, In u, In v, In w, IN_D, IN_DT, In h1, In drdx, In drdy, In drdz,
       In dsdx, In dsdy, In dsdz, In dtdx, In dtdy, In dtdz, In jacinv, In w3, Count nelv,
       Count lx),
      "ax_stress", {au, av, aw}, {u, v, w, h1, M, jacinv}, {D, DT, w3})

ENTRY(opgrad, (Out ux, Out uy, Out uz, In u, IN_D, IN_M, In w3, Count nelv, Count lx), "opgrad",
      {ux, uy, uz}, {u, M}, {D, {}, w3})

ENTRY(dudxyz, (Out du, In u, In dr, In ds, In dt, IN_D, In jacinv, Count nelv, Count lx), "dudxyz",
      {du}, {u, dr, ds, dt, jacinv}, {D})

ENTRY(conv1,
      (Out du, In u, In vx, In vy, In vz, IN_D, IN_M, In jacinv, Count nelv, Count /*gdim*/,
       Count lx),
      "conv1", {du}, {u, vx, vy, vz, M, jacinv}, {D})

ENTRY(cdtp, (Out dtx, In x, In dr, In ds, In dt, IN_DT, In w3, Count nelv, Count lx), "cdtp", {dtx},
      {x, dr, ds, dt}, {{}, DT, w3})

ENTRY(lambda2, (Out l2, In u, In v, In w, IN_D, IN_M, In jacinv, Count nelv, Count lx), "lambda2",
      {l2}, {u, v, w, M, jacinv}, {D})

ENTRY(convect_scalar, (Out du, In u, In cr, In cs, In ct, IN_D, Count nelv, Count lx),
      "convect_scalar", {du}, {u, cr, cs, ct}, {D})
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)
