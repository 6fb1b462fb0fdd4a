// The functions that the Fortran module calls.
#include <optional>

#include "neko/precision.hpp"
#include "neko/step/conjugate_gradients.hpp"
#include "neko/step/gmres.hpp"
#include "neko/step/multigrid.hpp"
#include "neko/step/pressure_residual.hpp"
#include "neko/step/projection.hpp"
#include "neko/step/watch.hpp"
#include "neko/this_library.hpp"

namespace semtune::neko {
namespace {

Backend nekos_backend = Backend::automatic;
bool start_is_awaited = false;

// A later start replaces the step, and so frees its work arrays.
std::optional<Step>& the_step() {
  static auto& step = never_destroyed<std::optional<Step>>();
  return step;
}

void run_as(const Work& work, const std::function<void(Adapter&)>& body) {
  run({nekos_backend, library_precision, &glb_cmd_queue, work}, body);
}

void run_in_step(const Work& work, const std::function<void(Adapter&, Step&)>& body) {
  run_as(work, [&](Adapter& adapter) {
    std::optional<Step>& step = the_step();
    if (!step) fail(SEMTUNE_BAD_ARGUMENT, "semtune_neko_start has not been called");
    body(adapter, *step);
  });
}

void run_phase(const Work& work, const std::function<void(Adapter&, Step&)>& body) {
  run_in_step(work, [&](Adapter& adapter, Step& step) {
    adapter.phases().enter(work.name, step.stream());
    body(adapter, step);
    adapter.phases().leave(step.stream());
  });
}

Work projection_of(const Space& space, int systems) {
  return {systems == 1 ? "projection of the pressure" : "projection of the velocity", space.lx};
}

// Every rank makes each of these calls, so all come to one verdict on it.
int serve_part(const Work& work, const std::function<Touched()>& touched,
               const std::function<void(Step&)>& ours) {
  // While Neko's own solver runs for a check, the parts that it calls are Neko's too.
  static Work being_checked;
  if (neko_runs_alone() && work != being_checked) return static_cast<int>(Next::solvers_own);
  Next next = Next::nothing;
  run_phase(work, [&](Adapter& adapter, Step& step) {
    Service service{work, step.stream(), touched, [&] { ours(step); }};
    if (const auto largest = step.neko().largest_over_ranks) {
      service.largest_over_ranks = [largest](std::span<double> values) {
        largest(values.data(), static_cast<int>(values.size()));
      };
    }
    set_neko_runs_alone(false);
    next = adapter.ledger().serve(service);
    being_checked = work;
    set_neko_runs_alone(next == Next::solvers_own_and_ask_again);
  });
  return static_cast<int>(next);
}

[[gnu::destructor]] void warn_if_never_started() {
  if (!start_is_awaited) return;
  semtune_log(nullptr, SEMTUNE_LOG_WARN,
              "semtune_take_over was called, but the module never started. If this run took a time "
              "step, user%initialize was set after that call: make it the last line of user_setup");
}

}  // namespace

// All ranks come to one choice here, so the calls of MPI need not be those of Neko's entry.
double take_cfl(const CflTerms& terms, const std::function<double()>& nekos_own) {
  std::optional<Step>& step = the_step();
  if (!step || !step->state<Watch>().can_find_cfl(terms)) return nekos_own();
  Real cfl = 0;
  const auto ask_neko = [&] {
    double own = nekos_own();
    if (const auto largest = step->neko().largest_over_ranks) largest(&own, 1);
    return own;
  };
  const auto touched = [&] {
    return Touched{{{&cfl, 1}}, regions(terms.velocity, points_in(terms.elements, terms.lx))};
  };
  const auto ours = [&](Step& same) {
    const std::optional<double> found = same.state<Watch>().find_cfl(same, terms);
    cfl = static_cast<Real>(found ? *found : ask_neko());
  };
  for (auto next = Next::solvers_own_and_ask_again; next == Next::solvers_own_and_ask_again;) {
    next = static_cast<Next>(serve_part({"the CFL number", terms.lx}, touched, ours));
    if (next != Next::nothing) cfl = static_cast<Real>(ask_neko());
  }
  return cfl;
}

void semtune_neko_expect_start() { start_is_awaited = true; }

int semtune_neko_start(int is_hip, int real_bytes, const Callbacks* callbacks) {
  start_is_awaited = false;
  nekos_backend = is_hip != 0 ? Backend::hip : Backend::cuda;
  if (known_entries(nekos_backend) != KnownEntries::all) {
    semtune_neko_keep("the time step", "the module knows only Neko 1.0, and this is another");
    return 0;
  }
  run_as({"user file"}, [&](Adapter& adapter) {
    require_precision(adapter, real_bytes);
    the_step().emplace(adapter, nekos_backend, *callbacks, &glb_cmd_queue);
  });
  return 1;
}

void semtune_neko_keep(const char* part, const char* reason) {
  run_as({"user file"}, [&](Adapter& adapter) {
    adapter.warn(fmt::format("{} stays Neko's own, since {}", part, reason));
  });
}

void semtune_neko_watch(const Space* space, const Constants* constants, Changes* changes) {
  const Work work{"guards of the geometry", space->lx};
  run_in_step(work,
              [](Adapter& adapter, Step& step) { adapter.phases().start_step(step.stream()); });
  run_phase(work, [&](Adapter& /*adapter*/, Step& step) {
    *changes = step.state<Watch>().look_at_operators(step, *space, *constants);
  });
}

int semtune_neko_advect(int number, int lx, const Space* fine, const Three<void*>* outputs,
                        const Three<const void*>* velocity, const void* scalar) {
  const bool is_scalar = scalar != nullptr;
  const Outputs written(outputs->begin(), outputs->begin() + (is_scalar ? 1 : 3));
  const Inputs fields = is_scalar ? inputs_from(scalar, *velocity) : inputs_from(*velocity);
  const std::int64_t points = points_in(fine->elements, lx);
  return serve_part(
      {is_scalar ? "scalar advection" : "advection", lx, fine->lx},
      [&] { return Touched{regions(written, points), regions(fields, points)}; },
      [&](Step& step) {
        Space known = *fine;
        known.affine = step.state<Watch>().look_at_advection(step, known, number);
        step.apply_with_geometry({.op = is_scalar ? &kernels::advect_scalar : &kernels::advect,
                                  .lx = lx,
                                  .lxd = fine->lx},
                                 known, written, fields);
      });
}

int semtune_neko_advance(int lx, int elements, const History* history) {
  const Space space{.lx = lx, .elements = elements};
  const Outputs outputs = outputs_from(history->forces);
  Inputs inputs = inputs_from(history->velocities, history->mass);
  for (const double& factor : history->factors) inputs.push_back(&factor);
  const std::int64_t points = points_of(space);
  return serve_part(
      {"history", lx},
      [&] {
        return Touched{regions(outputs, points),
                       regions(std::span(history->velocities).first(3), points)};
      },
      [&](Step& step) { step.apply(kernels::history, space, outputs, inputs); });
}

int semtune_neko_pressure_residual(const Space* space, void* residual, const PressureTerms* terms) {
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

int semtune_neko_velocity_residual(const Space* space, const Uniform* uniform,
                                   const Three<void*>* residual, const Three<const void*>* velocity,
                                   const void* p, const Three<const void*>* force) {
  const std::int64_t points = points_of(*space);
  return serve_part(
      {"velocity residual", space->lx},
      [&] {
        return Touched{regions(*residual, points),
                       regions(inputs_from(*velocity, p, *force), points)};
      },
      [&](Step& step) {
        step.apply_with_geometry(kernels::velocity_residual, *space, outputs_from(*residual),
                                 inputs_from(*velocity, p, *force, &uniform->h1, &uniform->h2));
      });
}

int semtune_neko_helmholtz(const Space* space, const Uniform* uniform, void* w, const void* u) {
  const std::int64_t points = points_of(*space);
  return serve_part(
      {"pressure operator", space->lx},
      [&] { return Touched{regions({w}, points), regions({u}, points)}; },
      [&](Step& step) { step.apply_stiffness(*space, *uniform, w, u); });
}

void semtune_neko_weigh_solutions(const Space* space, int count, StoredSolutions* projections) {
  run_phase(projection_of(*space, count), [&](Adapter& /*adapter*/, Step& step) {
    weigh_solutions(step, *space, std::span(projections, count));
  });
}

// Neko's own projection needs orthogonal solutions, so the check has Neko's operator work out the
// right-hand side that is left. Any weights are then right, and only good ones spare iterations.
int semtune_neko_project(const Space* space, int count, const StoredSolutions* projections) {
  const std::span all(projections, count);
  const Work work = projection_of(*space, count);
  const auto with_guesses = [&] {
    run_in_step(work, [&](Adapter& /*adapter*/, Step& step) { form_guesses(step, *space, all); });
    Touched arrays;
    for (const StoredSolutions& one : all) {
      arrays.outputs.push_back({one.f, points_of(*space)});
      arrays.fields.push_back({one.guess, points_of(*space)});
    }
    return arrays;
  };
  const int next = serve_part(work, with_guesses, [&](Step& step) { project(step, *space, all); });
  if (next == static_cast<int>(Next::solvers_own)) with_guesses();
  return next;
}

void semtune_neko_add_solutions(const Space* space, const Uniform* uniform, int count,
                                StoredSolutions* projections) {
  run_phase(projection_of(*space, count), [&](Adapter& /*adapter*/, Step& step) {
    add_solutions(step, *space, *uniform, std::span(projections, count));
  });
}

int semtune_neko_solve(const Solver* solver, int count, System* systems) {
  const std::span all(systems, count);
  const auto touched = [&] {
    Touched arrays{.equal_values_stay_equal = true};
    for (const System& system : all) {
      arrays.outputs.push_back({system.x, points_of(solver->space)});
      arrays.fields.push_back({system.f, points_of(solver->space)});
    }
    return arrays;
  };
  return serve_part({count == 1 ? "cg for one field" : "cg for the velocity", solver->space.lx},
                    touched, [&](Step& step) {
                      solve(step,
                            solver->uniform.is_known != 0
                                ? *solver
                                : step.state<Watch>().look_at_solver(step, *solver),
                            all);
                    });
}

// Neko orthogonalises only once, so a long solve has half the digits, there as here.
int semtune_neko_gmres(const Gmres* gmres, System* system) {
  const std::int64_t points = points_of(gmres->space);
  const auto touched = [&] {
    return Touched{.outputs = regions({system->x}, points),
                   .fields = regions({system->f}, points),
                   .equal_values_stay_equal = true,
                   .accuracy = std::sqrt(epsilon(library_precision))};
  };
  return serve_part({"gmres", gmres->space.lx}, touched,
                    [&](Step& step) { solve_by_gmres(step, *gmres, *system); });
}

int semtune_neko_precondition(const Multigrid* multigrid, void* z, const void* r) {
  const Space& space = multigrid->fine.space;
  bool is_possible = false;
  run_in_step({"hsmg", space.lx}, [&](Adapter& /*adapter*/, Step& step) {
    is_possible = can_precondition(step, *multigrid);
  });
  if (!is_possible) {
    semtune_neko_keep("the pressure's preconditioner",
                      "the faces of the elements do not meet in pairs");
    return static_cast<int>(Next::solvers_own);
  }
  return serve_part(
      {"hsmg", space.lx},
      [&] { return Touched{regions({z}, points_of(space)), regions({r}, points_of(space)), true}; },
      [&](Step& step) { precondition(step, *multigrid, z, r); });
}

}  // namespace semtune::neko
