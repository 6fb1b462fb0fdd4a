#include <algorithm>

#include "api/boundary.hpp"
#include "kinds/element/basis.hpp"

using namespace semtune::core;

semtune_status semtune_options_create(semtune_options** options) {
  return guarded([&] {
    required(options, "options");
    *options = new semtune_options;
  });
}

void semtune_options_destroy(semtune_options* options) { delete options; }

semtune_status semtune_options_assign(semtune_options* options, const semtune_options* from) {
  return guarded([&] { *required(options, "options") = semtune_options(*required(from, "from")); });
}

semtune_status semtune_options_set(semtune_options* options, const char* name, const char* value) {
  return guarded([&] {
    required(options, "options");
    required(value, "value");
    options->options.set_checked(required(name, "name"), value);
  });
}

semtune_status semtune_options_get(const semtune_options* options, const char* name, char* value,
                                   size_t size, size_t* length) {
  return guarded([&] {
    const std::string text = options_of(options).text_of(required(name, "name"));
    if (value != nullptr) {
      if (size <= text.size()) {
        fail(SEMTUNE_BAD_ARGUMENT, "the value of {} needs {} bytes, but there is room for {}", name,
             text.size() + 1, size);
      }
      std::copy_n(text.c_str(), text.size() + 1, value);
    }
    if (length != nullptr) *length = text.size();
  });
}

semtune_status semtune_options_set_basis(semtune_options* options, int lx, const double* derivative,
                                         const double* weights, const double* nodes) {
  return guarded([&] {
    required(options, "options");
    required(derivative, "derivative");
    required(weights, "weights");
    options->options.own.basis = own_basis(lx, derivative, weights, nodes);
  });
}

semtune_status semtune_options_set_interpolation(semtune_options* options, int lx, int lxd,
                                                 const double* matrix) {
  return guarded([&] {
    required(options, "options");
    options->options.own.interpolation = own_interpolation(lx, lxd, required(matrix, "matrix"));
  });
}

semtune_status semtune_options_set_interrupt(semtune_options* options,
                                             semtune_interrupt should_stop, void* user_data) {
  return guarded([&] {
    required(options, "options")->should_stop = [=] {
      return should_stop != nullptr && should_stop(user_data) != 0;
    };
  });
}

semtune_status semtune_get_basis(const char* name, int lx, double* derivative, double* weights,
                                 double* nodes) {
  return guarded([&] {
    const Basis basis = make_basis(parse_keyword<PointRule>(required(name, "name")), lx);
    if (derivative != nullptr) std::ranges::copy(basis.derivative, derivative);
    if (weights != nullptr) std::ranges::copy(basis.weights, weights);
    if (nodes != nullptr) std::ranges::copy(basis.nodes, nodes);
  });
}

semtune_status semtune_get_interpolation(const char* from, int lx, const char* to, int lxd,
                                         double* matrix) {
  return guarded([&] {
    const auto from_rule = parse_keyword<PointRule>(required(from, "from"));
    const auto to_rule = parse_keyword<PointRule>(required(to, "to"));
    check_lx(lx);
    check_lx(lxd, "lxd");
    if (matrix == nullptr) return;
    const Interpolation interpolation =
        make_interpolation(make_basis(from_rule, lx).nodes, make_basis(to_rule, lxd).nodes);
    std::ranges::copy(interpolation.matrix, matrix);
  });
}
