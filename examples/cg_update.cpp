// A vector kernel of your own: half of an iteration of conjugate gradients, in one pass.
#include <iostream>
#include <semtune/semtune.hpp>

int main() try {
  constexpr int n = 1000;
  semtune::Operator update("cg_update", R"(
    inline void pointwise(real& x, real& r, double& rr, real p, real w, double rho, double pw) {
      const real alpha = rho / pw;
      x += alpha * p;
      r -= alpha * w;
      rr = double(r) * r;
    })",
                           SEMTUNE_VECTOR);
  using semtune::Terms;
  update.output("x", Terms::in_place).output("r", Terms::in_place).output("rr", Terms::sum);
  update.per_point("p").per_point("w").result("rho").result("pw");
  const auto plan = semtune::tune_or_load(0, semtune::Options().op(update).elements(n));

  using Array = semtune::Array<double>;
  Array x(plan, n, 0.0);
  Array r(plan, n, 5.0);
  Array rr(plan, 1);
  const Array p(plan, n, 1.0);
  const Array w(plan, n, 4.0);
  const Array rho(plan, 1, 1.0);
  const Array pw(plan, 1, 2.0);
  plan.apply(n, {x, r, rr}, {p, w, rho, pw});
  std::cout << "x " << x.to_host().back() << ", rr " << rr.to_host().front() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
