// The functions that the Fortran module calls.
#include <optional>

#include "neko/step/conjugate_gradients.hpp"
#include "neko/step/multigrid.hpp"
#include "neko/step/residuals.hpp"
#include "neko/this_library.hpp"
#include "support/never_destroyed.hpp"

namespace semtune::neko {
namespace {

using namespace core;

Backend nekos_backend = Backend::automatic;

// A later start replaces the step, and so frees its work arrays.
std::optional<Step>& the_step() {
  static auto& step = *never_destroyed<std::optional<Step>>();
  return step;
}

void run_as(const Work& work, const std::function<void(Adapter&)>& body) {
  run({nekos_backend, library_precision, &glb_cmd_queue, work}, body);
}

bool serve_part(const Work& work, const std::function<Touched()>& touched,
                const std::function<void(Step&)>& ours) {
  bool needs_nekos_result = false;
  run_as(work, [&](Adapter& adapter) {
    std::optional<Step>& step = the_step();
    if (!step) fail(SEMTUNE_BAD_ARGUMENT, "semtune_neko_start has not been called");
    needs_nekos_result =
        adapter.ledger().serve(work, step->stream(), touched, [&] { ours(*step); });
  });
  return needs_nekos_result;
}

}  // namespace

void semtune_neko_start(int is_hip, int real_bytes, const Callbacks* callbacks) {
  nekos_backend = is_hip != 0 ? Backend::hip : Backend::cuda;
  run_as({"user file"}, [&](Adapter& adapter) {
    if (real_bytes != core::real_bytes(library_precision)) {
      fail(SEMTUNE_BAD_ARGUMENT, "its reals have {} bytes, but it is linked with semtune-neko-{}",
           real_bytes, name_of(library_precision));
    }
    the_step().emplace(adapter, *callbacks, &glb_cmd_queue);
  });
}

void semtune_neko_keep(const char* part, const char* reason) {
  run_as({"user file"}, [&](Adapter& adapter) {
    adapter.log().warn(fmt::format("{} stays Neko's own, since {}", part, reason));
  });
}

bool semtune_neko_advect(int lx, const Space* fine, const Three<void*>* outputs,
                         const Three<const void*>* velocity, const void* scalar) {
  const bool is_scalar = scalar != nullptr;
  const Outputs written(outputs->begin(), outputs->begin() + (is_scalar ? 1 : 3));
  const Inputs fields = is_scalar ? inputs_from(scalar, *velocity) : inputs_from(*velocity);
  const std::int64_t points = points_in(fine->elements, lx);
  return serve_part(
      {is_scalar ? "scalar advection" : "advection", lx, fine->lx},
      [&] { return Touched{regions(written, points), regions(fields, points)}; },
      [&](Step& step) {
        step.apply({.op = is_scalar ? "advect_scalar" : "advect", .lx = lx, .lxd = fine->lx}, *fine,
                   written, inputs_from(fields, fine->metrics));
      });
}

bool semtune_neko_pressure_residual(const Space* space, void* residual,
                                    const PressureTerms* terms) {
  const std::int64_t points = points_of(*space);
  return serve_part(
      {"pressure residual", space->lx},
      [&] {
        return Touched{
            regions({residual}, points),
            regions(inputs_from(terms->p, terms->extrapolated_velocity, terms->force), points)};
      },
      [&](Step& step) { pressure_residual(step, *space, residual, *terms); });
}

bool semtune_neko_velocity_residual(const Space* space, const Three<void*>* residual,
                                    const Three<const void*>* velocity, const void* p,
                                    const Three<const void*>* force) {
  const std::int64_t points = points_of(*space);
  return serve_part(
      {"velocity residual", space->lx},
      [&] {
        return Touched{regions(*residual, points),
                       regions(inputs_from(*velocity, p, *force), points)};
      },
      [&](Step& step) { velocity_residual(step, *space, *residual, *velocity, p, *force); });
}

bool semtune_neko_solve(const Solver* solver, int count, System* systems) {
  const std::span all(systems, count);
  const auto touched = [&] {
    Touched arrays;
    for (const System& system : all) {
      arrays.outputs.push_back({system.x, points_of(solver->space)});
      arrays.fields.push_back({system.f, points_of(solver->space)});
    }
    return arrays;
  };
  return serve_part({count == 1 ? "cg for one field" : "cg for the velocity", solver->space.lx},
                    touched,
                    [&](Step& step) { solve(step, *solver, all, Watch::every_iteration); });
}

bool semtune_neko_precondition(const Multigrid* multigrid, void* z, void* r) {
  const Space& space = multigrid->fine.space;
  return serve_part(
      {"hsmg", space.lx},
      [&] { return Touched{regions({z}, points_of(space)), regions({r}, points_of(space))}; },
      [&](Step& step) { precondition(step, *multigrid, z, r); });
}

}  // namespace semtune::neko
