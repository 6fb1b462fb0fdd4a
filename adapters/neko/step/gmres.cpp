#include "neko/step/gmres.hpp"

#include <algorithm>

#include "neko/step/least_squares.hpp"

namespace semtune::neko {
namespace {

// A vector is scaled by adding a multiple of itself, which loses digits if it shrinks much.
constexpr double longest_to_scale = 16;

// Lays out the numbers of a solve.
struct GmresNumbers {
  struct Sums {
    double of_residual;
    std::array<double, longest_list> products;
  } sums;
  // These two have the precision of the arrays.
  std::array<double, longest_list> weights;
  double minus_one;
  struct Lists {
    std::array<void*, longest_list> basis, preconditioned;
    bool operator==(const Lists&) const = default;
  } lists;
};

// Holds the state of one solve.
class Arnoldi {
 public:
  Arnoldi(Step& step, const Gmres& gmres, System& system)
      : step_(step),
        gmres_(gmres),
        space_(gmres.space),
        system_(system),
        on_device_(step.state<Scalars<GmresNumbers>>().on_device()),
        on_host_(step.state<Scalars<GmresNumbers>>().on_host()),
        epsilon_(epsilon(step.precision())) {
    GmresNumbers::Lists lists{};
    *std::copy_n(gmres.basis, gmres.restart, lists.basis.begin()) = gmres.last_result;
    std::copy_n(gmres.preconditioned, gmres.restart, lists.preconditioned.begin());
    if (std::exchange(on_host_.lists, lists) != lists) send(&GmresNumbers::lists);
  }

  // Takes iterations until the basis is full, and adds their result to the solution. Returns
  // whether the solve is over.
  bool take_cycle() {
    start_basis();
    // The residual's length arrives with the first inner products.
    Values products = extend_basis(0);
    const double first = std::sqrt(on_host_.sums.of_residual);
    if (system_.iterations == 0) system_.first_residual = first / std::sqrt(space_.volume);
    if (first < epsilon_) return true;
    LeastSquares small(first);
    bool is_over = false;
    double cancellation = 1;
    for (int j = 0; j < gmres_.restart && !is_over; ++j) {
      if (j > 0) products = extend_basis(j);
      const Values column = products[std::slice(0, j + 1, 1)];
      const double squares = products[j + 1] - (column * column).sum();
      // Each difference magnifies the errors of those before it, so they may take half the digits.
      cancellation *= squares > 0 ? products[j + 1] / squares : 1 / epsilon_;
      const bool is_accurate =
          cancellation < 1 / std::sqrt(epsilon_) && squares < longest_to_scale * longest_to_scale;
      const double length = is_accurate ? std::sqrt(squares) : orthogonalise(column);

      small.add_column(column, length);
      system_.last_residual = length < epsilon_ ? 0 : small.residual() / std::sqrt(space_.volume);
      is_over = ++system_.iterations >= gmres_.most_iterations || length < epsilon_ ||
                system_.last_residual < gmres_.tolerance;
      if (is_over || j + 1 == gmres_.restart) break;
      if (is_accurate) {
        orthogonalise_and_scale(column, length);
      } else {
        step_.apply(kernels::scal, space_, {vector(j + 1)}, {sent({1 / length})});
      }
    }
    add_weighted(system_.x, small.solution(), on_device_.lists.preconditioned.data());
    return is_over;
  }

 private:
  [[nodiscard]] void* vector(std::size_t number) const { return on_host_.lists.basis.at(number); }

  template <class Member>
  void send(Member GmresNumbers::* member) const {
    step_.device().copy(&(on_device_.*member), &(on_host_.*member), sizeof(Member),
                        Direction::to_device, step_.stream());
  }

  // The host waits for the device between any two calls, so the copy before has ended.
  [[nodiscard]] const void* sent(const Values& weights) const {
    store_reals(weights, on_host_.weights.data(), step_.precision());
    send(&GmresNumbers::weights);
    return on_device_.weights.data();
  }

  void add_weighted(void* array, const Values& weights, const void* list) const {
    const auto count = static_cast<double>(weights.size());
    step_.apply(kernels::axpy_many, space_, {array}, {sent(weights), list, &count});
  }

  void apply_operator(void* result, const void* field) const {
    step_.apply_stiffness(space_, gmres_.uniform, result, field);
    step_.join(space_, {result});
    step_.mask(system_.conditions, result);
  }

  void start_basis() const {
    const void* residual = system_.f;
    if (system_.iterations > 0) {
      store_reals({-1.0}, &on_host_.minus_one, step_.precision());
      send(&GmresNumbers::minus_one);
      apply_operator(gmres_.residual, system_.x);
      step_.apply(kernels::xpay, space_, {gmres_.residual}, {&on_device_.minus_one, system_.f});
      residual = gmres_.residual;
    }
    double* squares = &on_device_.sums.of_residual;
    step_.apply(kernels::dot3, space_, {squares}, {residual, space_.mult, residual});
    step_.sum_over_ranks(squares, &on_host_.sums.of_residual, sizeof(double));
    step_.apply(kernels::normalise, space_, {vector(0)}, {residual, squares});
  }

  [[nodiscard]] Values wait_for_products(int count) const {
    step_.sum_over_ranks(on_device_.sums.products.data(), on_host_.sums.products.data(),
                         count * sizeof(double));
    step_.bring_to_host(&on_device_.sums, &on_host_.sums, sizeof(on_host_.sums));
    return {on_host_.sums.products.data(), static_cast<std::size_t>(count)};
  }

  // Gives the new vector's products with those before it, and last with itself.
  [[nodiscard]] Values extend_basis(int j) const {
    gmres_.precondition(gmres_.nekos, j);
    apply_operator(vector(j + 1), gmres_.preconditioned[j]);
    const double count = j + 2;
    step_.apply(kernels::dot_many, space_, {on_device_.sums.products.data()},
                {vector(j + 1), space_.mult, on_device_.lists.basis.data(), &count});
    return wait_for_products(j + 2);
  }

  // Gives the length that is left, as Neko finds it.
  [[nodiscard]] double orthogonalise(const Values& column) const {
    void* newest = vector(column.size());
    add_weighted(newest, -column, on_device_.lists.basis.data());
    step_.apply(kernels::dot3, space_, {on_device_.sums.products.data()},
                {newest, space_.mult, newest});
    return std::sqrt(wait_for_products(1)[0]);
  }

  void orthogonalise_and_scale(const Values& column, double length) const {
    Values weights(1 / length - 1, column.size() + 1);
    weights[std::slice(0, column.size(), 1)] = column / -length;
    add_weighted(vector(column.size()), weights, on_device_.lists.basis.data());
  }

  Step& step_;
  const Gmres& gmres_;
  const Space& space_;
  System& system_;
  GmresNumbers& on_device_;  // the host only takes addresses in it
  GmresNumbers& on_host_;
  double epsilon_;
};

}  // namespace

void solve_by_gmres(Step& step, const Gmres& gmres, System& system) {
  if (gmres.restart < 1 || gmres.restart >= longest_list)
    fail(SEMTUNE_BAD_ARGUMENT, "the basis must have from 1 to {} vectors", longest_list - 1);
  system.iterations = 0;
  system.first_residual = system.last_residual = 0;
  step.clear(gmres.space, system.x);
  Arnoldi arnoldi(step, gmres, system);
  for (bool is_over = gmres.most_iterations < 1; !is_over;) is_over = arnoldi.take_cycle();
}

}  // namespace semtune::neko
