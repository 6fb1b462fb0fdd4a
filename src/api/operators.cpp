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

semtune_status semtune_operator_add_constants(semtune_operator* op, const char* name,
                                              const void* example, size_t bytes) {
  return guarded([&] {
    required(op, "op")->op.add_constants(
        required(name, "name"), {static_cast<const char*>(required(example, "example")), bytes});
  });
}

semtune_status semtune_operator_set_components(semtune_operator* op, const char* array,
                                               int components) {
  return guarded(
      [&] { required(op, "op")->op.set_components(required(array, "array"), components); });
}

semtune_status semtune_operator_set_layout(semtune_operator* op, const char* array,
                                           const char* layout) {
  return guarded([&] {
    required(op, "op")->op.set_layout(required(array, "array"), required(layout, "layout"));
  });
}

semtune_status semtune_operator_set_strides(semtune_operator* op, const char* array, int64_t point,
                                            int64_t component, int64_t element) {
  return guarded([&] {
    required(op, "op")->op.set_strides(required(array, "array"), {point, component, element});
  });
}

semtune_status semtune_operator_set_stored(semtune_operator* op, const char* array,
                                           const char* type) {
  return guarded(
      [&] { required(op, "op")->op.set_stored(required(array, "array"), required(type, "type")); });
}

semtune_status semtune_operator_set_lx(semtune_operator* op, const char* array, int lx) {
  return guarded([&] { required(op, "op")->op.set_lx(required(array, "array"), lx); });
}

semtune_status semtune_operator_set_numbering(semtune_operator* op, const char* array,
                                              const semtune_numbering* numbering) {
  return guarded([&] {
    required(op, "op")->op.set_numbering(required(array, "array"),
                                         required(numbering, "numbering")->numbering);
  });
}

semtune_status semtune_operator_set_sample(semtune_operator* op, const char* array,
                                           const double* values, int64_t count) {
  return guarded([&] {
    Sample sample;
    if (count > 0) sample.values.assign(required(values, "values"), values + count);
    required(op, "op")->op.set_sample(required(array, "array"), std::move(sample));
  });
}

semtune_status semtune_operator_set_gathered_sample(semtune_operator* op, const char* array,
                                                    const double* values, int64_t count) {
  return guarded([&] {
    Sample sample{.is_cut = true};
    if (count > 0) sample.values.assign(required(values, "values"), values + count);
    required(op, "op")->op.set_sample(required(array, "array"), std::move(sample));
  });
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
  return guarded([&] {
    OwnObjects& own = required(options, "options")->options.own;
    own.op = required(op, "op")->op.finished();
    own.kernel.reset();
  });
}
