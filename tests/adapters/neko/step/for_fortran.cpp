// Gives the stand-ins for Neko's modules their arrays and their plain loops. stand_ins/mock.f90
// declares these functions. A `void*` is an array on the device.
#include <map>

#include "adapters/neko/step/plain_step.hpp"

namespace mock_neko {
namespace {

using Three = const std::array<void*, 3>*;

// Holds the spaces of the case. Each has another lx, by which Fortran names it.
struct Spaces {
  Smoother fine{4};
  Smoother middle{3};
  Coefficients coarse{2};
  Coefficients gauss{6, PointRule::gauss};
};

const Spaces& spaces() {
  static const Spaces all;
  return all;
}

const Smoother& smoother_at(int lx) { return lx == 4 ? spaces().fine : spaces().middle; }

const Coefficients& coefficients_at(int lx) {
  if (lx == 2) return spaces().coarse;
  return lx == 6 ? spaces().gauss : smoother_at(lx).c;
}

const Mesh& mesh() { return spaces().fine.c.mesh; }
Values field(const void* array) { return arrays().read(array, mesh().size); }
Triple fields(Three three) { return {field((*three)[0]), field((*three)[1]), field((*three)[2])}; }

// h2 is null if the operator has no mass term.
Coefficients with_operator(const void* h1, const void* h2) {
  Coefficients c = spaces().fine.c;
  c.h1 = field(h1);
  if (h2 != nullptr) c.h2 = field(h2);
  return c;
}

}  // namespace

extern "C" {

void mock_start(int bytes, int ranks, int other_rank_finds_difference, int is_affine) {
  // As in Neko, the device is still open when the adapter makes its report.
  new Arrays(bytes == 8 ? Precision::f64 : Precision::f32);
  state.ranks = ranks;
  Coefficients::is_affine = is_affine != 0;
  state.other_rank_finds_difference = other_rank_finds_difference != 0;
}

// The number picks one of the arrays G or M, and counts from 1.
void* mock_array(int lx, const char* name, int number) {
  const Coefficients& c = coefficients_at(lx);
  const Smoother& smoother = smoother_at(lx);
  if (name == std::string("G")) return arrays().with(c.g.at(number - 1));
  if (name == std::string("M")) return arrays().with(c.metrics.at(number - 1));
  if (name == std::string("diagonal")) return arrays().with(c.inverse_diagonal());
  const std::map<std::string, const Values*> others{{"mult", &c.mult},
                                                    {"h1", &c.h1},
                                                    {"h2", &c.h2},
                                                    {"B", &c.mass},
                                                    {"Binv", &c.inverse_mass},
                                                    {"off_floor", &c.mesh.off_floor},
                                                    {"off_ceiling", &c.mesh.off_ceiling},
                                                    {"s", &smoother.s},
                                                    {"d", &smoother.d},
                                                    {"weight", &smoother.weight}};
  return arrays().with(*others.at(name));
}

double mock_volume(int lx) { return coefficients_at(lx).volume; }
void mock_tables(int lx, int shared, Tables* tables) { *tables = Mesh(lx).tables(shared != 0); }
void* mock_random(int size) { return arrays().with(arrays().random(size)); }
void* mock_list(void* const* listed, int count) {
  return arrays().with_bytes(raw_bytes_of(std::vector(listed, listed + count)));
}

void mock_read(double* values, const void* array, int size) {
  std::ranges::copy(arrays().read(array, size), values);
}
void mock_write(void* array, const double* values, int size) {
  arrays().write(array, {values, static_cast<std::size_t>(size)});
}

void mock_expect(const char* what, const double* found, const double* wanted, int size) {
  const auto count = static_cast<std::size_t>(size);
  arrays().expect(what, Values(found, count), Values(wanted, count));
}

void* mock_second_stream() { return arrays().second_stream(); }
void mock_wait_for(void* stream) { arrays().wait_for(stream); }

int mock_waits() { return static_cast<int>(arrays().waits_of_adapter()); }

// MPI knows nothing of Neko's stream. The stand-in for HIP refuses these copies unless the address
// is the device's.
void mock_sum_over_ranks(double* values, int count, int is_on_device) {
  std::vector<double> sums(count);
  const std::size_t bytes = count * sizeof(double);
  void* stream = arrays().second_stream();
  if (is_on_device != 0) {
    arrays().copy(sums.data(), values, bytes, Direction::to_host, stream);
  } else {
    require(!arrays().is_stand_in() || arrays().device->allocation_id(values) == 0,
            "this MPI takes no address on the device");
  }
  for (double& value : std::span(is_on_device != 0 ? sums.data() : values, count))
    value *= state.ranks;
  if (is_on_device != 0) arrays().copy(values, sums.data(), bytes, Direction::to_device, stream);
}

void mock_largest_over_ranks(double* measures) { largest_over_ranks(measures); }

void plain_join(void* u) { arrays().write(u, mesh().joined(field(u))); }

void plain_advect(void* force, Three velocity, const void* u) {
  arrays().write(
      force, field(force) - plain_advection(spaces().gauss, mesh().lx, fields(velocity), field(u)));
}

// Like Neko's own types, the stand-ins have work that goes through an entry.
void plain_call_entry(const void* u) {
  const Values up = interpolation(mesh().lx, PointRule::gauss, 6);
  const Mesh& fine = spaces().gauss.mesh;
  void* transpose = arrays().with(transposed(up, fine.lx));
  call("tnsr3d", {arrays().with(Values(fine.size)), &fine.lx, u, &mesh().lx, arrays().with(up),
                  transpose, transpose, &Mesh::elements});
}

void plain_residual_of_pressure(void* residual, const void* p, Three velocity, Three extrapolated,
                                Three force, const void* symmetry, const void* inflow, double mu,
                                double rho, double time_factor) {
  arrays().write(
      residual,
      plain_pressure_residual(spaces().fine.c, field(p), fields(velocity), fields(extrapolated),
                              fields(force), field(symmetry), field(inflow), mu, rho, time_factor));
}

void plain_helmholtz(void* w, const void* u, const void* h1, const void* h2) {
  arrays().write(w, with_operator(h1, h2).helmholtz(field(u)));
}

void plain_helmholtz_residual(void* residual, const void* force, const void* u, const void* h1,
                              const void* h2) {
  arrays().write(residual, field(force) - with_operator(h1, h2).helmholtz(field(u)));
}

void plain_subtract_gradient(Three residual, const void* p) {
  const Triple gradient = spaces().fine.c.weak_gradient(field(p));
  for (std::size_t n = 0; n < 3; ++n)
    arrays().write(residual->at(n), field(residual->at(n)) - gradient.at(n));
}

void plain_diagonal(void* inverse, const void* h1, const void* h2) {
  arrays().write(inverse, with_operator(h1, h2).inverse_diagonal());
}

// Returns the iterations, and gives the first and the last residual. The mask may be null.
int plain_solve(void* x, const void* f, const void* h1, const void* h2, const void* mask,
                double tolerance, int most_iterations, double* residuals) {
  const PlainSolution solution =
      plain_cg(with_operator(h1, h2), field(f),
               mask != nullptr ? field(mask) : Values(1, mesh().size), tolerance, most_iterations);
  arrays().write(x, solution.x);
  residuals[0] = solution.first_residual;
  residuals[1] = solution.last_residual;
  return solution.iterations;
}

void plain_precondition(void* z, const void* r, double tolerance, int most_iterations) {
  arrays().write(z, plain_hsmg(spaces().fine, spaces().middle, spaces().coarse, field(r), tolerance,
                               most_iterations));
}

}  // extern "C"
}  // namespace mock_neko
