#include "api/boundary.hpp"
#include "kinds/pointwise/own_operator.hpp"

using namespace semtune::core;

// Stands behind the C handle of that name.
struct semtune_operator {
  OwnOperator op;
};

semtune_status semtune_operator_create(const char* name, const char* source, int flags,
                                       semtune_operator** op) {
  return guarded([&] {
    required(op, "op");
    *op = new semtune_operator{{required(name, "name"), required(source, "source"), flags}};
  });
}

semtune_status semtune_operator_copy(const semtune_operator* from, semtune_operator** op) {
  return guarded([&] {
    required(op, "op");
    *op = new semtune_operator(*required(from, "from"));
  });
}

void semtune_operator_destroy(semtune_operator* op) { delete op; }

semtune_status semtune_operator_add_output(semtune_operator* op, const char* name, int terms) {
  return guarded([&] { required(op, "op")->op.add_output(required(name, "name"), terms); });
}

semtune_status semtune_operator_add_input(semtune_operator* op, const char* name, int kind,
                                          int values) {
  return guarded([&] { required(op, "op")->op.add_input(required(name, "name"), kind, values); });
}

semtune_status semtune_operator_set_range(semtune_operator* op, const char* input, double least,
                                          double most) {
  return guarded(
      [&] { required(op, "op")->op.set_range(required(input, "input"), {least, most}); });
}

semtune_status semtune_operator_set_tolerance(semtune_operator* op, double relative) {
  return guarded([&] { required(op, "op")->op.set_tolerance(relative); });
}

semtune_status semtune_operator_set_reference(semtune_operator* op, semtune_reference reference,
                                              void* user_data) {
  return guarded([&] {
    required(reference, "reference");
    required(op, "op")->op.set_reference([=](const Basis& basis, auto outputs, auto inputs) {
      reference(basis.lx(), basis.derivative.data(), basis.weights.data(), outputs.data(),
                inputs.data(), user_data);
      // This is how a reference that has failed keeps its results from being used.
      stop_if_interrupted();
    });
  });
}

semtune_status semtune_options_set_operator(semtune_options* options, const semtune_operator* op) {
  return guarded(
      [&] { required(options, "options")->options.own.op = required(op, "op")->op.finished(); });
}
