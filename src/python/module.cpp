// The extension semtune._core. The package around it has the documented classes.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <semtune/semtune_kernel.hpp>

#include "python/exit_gate.hpp"
#include "python/kernel_launcher.hpp"

namespace semtune::python {
namespace {

template <class T>
using HostArray = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

template <class T>
std::vector<T> vector_of(const HostArray<const T>& array) {
  return {array.data(), array.data() + array.size()};
}

std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const Error& error) {
  if (raise_if_shut_out()) return;
  const Inside inside;
  const nb::object raised =
      nb::module_::import_("semtune.errors")
          .attr("error_of")(static_cast<int>(error.status()), nb::bytes(error.what()));
  PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

// An exception from a signal handler or a reference stays set in this thread until tuning has
// ended.
int python_has_raised(void* /*user_data*/) {
  const nb::gil_scoped_acquire acquire;
  return PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0 || raise_if_shut_out() ? 1 : 0;
}

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

void call_reference(int lx, const double* derivative, const double* weights, double* const* outputs,
                    const double* const* inputs, void* function) {
  const nb::gil_scoped_acquire acquire;
  call_outside(static_cast<PyObject*>(function),
               nb::make_tuple(lx, address(derivative), address(weights),
                              address(static_cast<const void*>(outputs)),
                              address(static_cast<const void*>(inputs))));
}

int call_kernel_reference(const std::int64_t* sizes, void* const* arguments,
                          const std::size_t* bytes, void* function) {
  const nb::gil_scoped_acquire acquire;
  call_outside(
      static_cast<PyObject*>(function),
      nb::make_tuple(address(sizes), address(static_cast<const void*>(arguments)), address(bytes)));
  return 0;
}

Plan tune_until_interrupted(int lx, Options options) try {
  options.interrupt(python_has_raised);
  const nb::gil_scoped_release release;
  return tune_or_load(lx, options);
} catch (const Error&) {
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  throw;
}

template <class... Values>
auto setter(semtune_status (*set)(semtune_operator*, const char*, Values...)) {
  return [set](Operator& op, const char* array, Values... values) {
    detail::check(set(op.get(), array, values...));
  };
}

template <class Integer>
Numbering from_nodes(int lx, const HostArray<const Integer>& node_of_point, std::int64_t nodes,
                     int dim) {
  const Inside inside;
  const nb::gil_scoped_release release;
  return Numbering::from_nodes(lx, node_of_point.data(), node_of_point.size(), nodes, dim);
}

Numbering from_vertices(int lx, int dim, const HostArray<const std::int64_t>& vertices,
                        const char* order) {
  const Inside inside;
  const nb::gil_scoped_release release;
  semtune_numbering* made = nullptr;
  detail::check(semtune_numbering_from_vertices(lx, dim,
                                                static_cast<std::int64_t>(vertices.shape(0)),
                                                vertices.data(), order, nullptr, &made));
  return Numbering(made);
}

// The faces come as bytes, since only the search gives their count.
nb::bytes boundary_faces(const Numbering& numbering) {
  const Inside inside;
  std::vector<Face> faces;
  {
    const nb::gil_scoped_release release;
    faces = numbering.boundary_faces();
  }
  return nb::bytes(faces.data(), faces.size() * sizeof(Face));
}

Numbering of_faces(const Numbering& numbering, const HostArray<const std::int64_t>& faces) {
  const Inside inside;
  const nb::gil_scoped_release release;
  semtune_numbering* made = nullptr;
  detail::check(semtune_numbering_of_faces(
      numbering.get(), static_cast<std::int64_t>(faces.size() / 2), faces.data(), &made));
  return Numbering(made);
}

void define_operator(nb::module_& module) {
  nb::class_<Operator>(module, "Operator")
      .def(nb::init<std::string, std::string, int>())
      .def("add_output",
           [](Operator& op, const std::string& name, int terms) {
             detail::check(semtune_operator_add_output(op.get(), name.c_str(), terms));
           })
      .def("add_input",
           [](Operator& op, const std::string& name, int kind, int values) {
             detail::check(semtune_operator_add_input(op.get(), name.c_str(), kind, values));
           })
      .def("add_constants",
           [](Operator& op, const std::string& name, const nb::bytes& example) {
             detail::check(semtune_operator_add_constants(op.get(), name.c_str(), example.c_str(),
                                                          example.size()));
           })
      .def("set_components", setter(semtune_operator_set_components))
      .def("set_layout", setter(semtune_operator_set_layout))
      .def("set_strides", setter(semtune_operator_set_strides))
      .def("set_stored", setter(semtune_operator_set_stored))
      .def("set_lx", setter(semtune_operator_set_lx))
      .def("set_numbering",
           [](Operator& op, const char* name, const Numbering& numbering) {
             detail::check(semtune_operator_set_numbering(op.get(), name, numbering.get()));
           })
      .def("set_sample",
           [](Operator& op, const std::string& name, const HostArray<const double>& values) {
             op.sample(name, vector_of(values));
           })
      .def("set_gathered_sample",
           [](Operator& op, const std::string& name, const HostArray<const double>& values) {
             op.gathered_sample(name, vector_of(values));
           })
      .def("set_range", [](Operator& op, const std::string& name, double least,
                           double most) { op.range(name, least, most); })
      .def("set_tolerance", [](Operator& op, double relative) { op.tolerance(relative); });
}

void define_numbering(nb::module_& module) {
  nb::class_<Numbering>(module, "Numbering")
      .def("__init__",
           [](Numbering* self, int lx, std::int64_t elements,
              const HostArray<const std::int64_t>& ids, int zero, int dim) {
             const Inside inside;
             const nb::gil_scoped_release release;
             new (self) Numbering(lx, elements, vector_of(ids), static_cast<Zero>(zero), dim);
           })
      .def_static("from_nodes32", from_nodes<std::int32_t>)
      .def_static("from_nodes64", from_nodes<std::int64_t>)
      .def_static("from_vertices", from_vertices)
      .def("boundary_faces", boundary_faces)
      .def("of_faces", of_faces)
      .def("nodes", &Numbering::nodes)
      .def("write_nodes", [](const Numbering& numbering, const HostArray<std::int64_t>& nodes) {
        detail::check(semtune_numbering_get_nodes(numbering.get(), nodes.data()));
      });
}

void define_options(nb::module_& module) {
  using Doubles = const HostArray<const double>&;
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def("set", [](Options& options, const std::string& name,
                     const nb::bytes& value) { options.set(name, string_of(value)); })
      // The caller keeps the reference alive for as long as it uses these options.
      .def("set_operator",
           [](Options& options, Operator op, const std::optional<nb::callable>& reference) {
             if (reference) op.reference(call_reference, reference->ptr());
             options.op(op);
           })
      .def("set_numbering",
           [](Options& options, const Numbering& numbering) { options.numbering(numbering); })
      .def("set_shared_nodes",
           [](Options& options, const HostArray<const std::int64_t>& ids) {
             options.shared_nodes(vector_of(ids));
           })
      .def("set_basis",
           [](Options& options, Doubles derivative, Doubles weights, Doubles nodes) {
             options.basis({vector_of(derivative), vector_of(weights), vector_of(nodes)});
           })
      .def("set_interpolation", [](Options& options, int lx, int lxd, Doubles matrix) {
        options.interpolation(lx, lxd, vector_of(matrix));
      });
}

void define_plan(nb::module_& module) {
  using Gated = nb::call_guard<Inside>;
  nb::class_<Plan>(module, "Plan")
      .def("json", &Plan::json)
      .def("workspace_bytes", &Plan::workspace_bytes)
      .def("export", [](const Plan& plan) {
        const std::string bytes = plan.exported();
        return nb::bytes(bytes.data(), bytes.size());
      });
  module.def("tune_or_load", tune_until_interrupted, Gated());
  module.def("import_plan", [](const nb::bytes& bytes, const Options& options) {
    const std::string exported = string_of(bytes);
    const Inside inside;
    const nb::gil_scoped_release release;
    return import_plan(exported, options);
  });

  nb::class_<Slot>(module, "Slot")
      .def(
          nb::init<std::string, std::string, bool, std::int64_t, std::int64_t, bool, bool, bool>());
  nb::class_<Place>(module, "Place").def(nb::init<std::string, int>());
  const nb::class_<Call> call(module, "Call");
  const auto any = nb::arg().none();
  nb::class_<Launcher>(module, "Launcher")
      .def(
          nb::init<Plan, std::vector<Slot>, Place, std::optional<std::int64_t>, bool, nb::object>())
      .def("apply", &Launcher::apply, any, any, any, any, Gated())
      .def("bind", &Launcher::bind, any, any, any, Gated())
      .def("launch_if_unchanged", &Launcher::launch_if_unchanged, nb::arg(), any, Gated())
      .def("synchronize", &Launcher::synchronize, any, Gated());
}

void define_kernel(nb::module_& module) {
  nb::class_<Kernel>(module, "Kernel")
      .def("__init__",
           [](Kernel* self, const nb::bytes& description) {
             new (self) Kernel(string_of(description));
           })
      .def("json", &Kernel::json)
      .def("set_sample",
           [](Kernel& kernel, const char* argument, const nb::bytes& values) {
             detail::check(
                 semtune_kernel_set_sample(kernel.get(), argument, values.data(), values.size()));
           })
      // The caller keeps the reference alive for as long as it uses these options.
      .def(
          "add_to",
          [](Kernel& kernel, Options& options, const std::vector<std::int64_t>& sizes,
             const std::optional<nb::callable>& reference) {
            kernel.reference(reference ? call_kernel_reference : nullptr,
                             reference ? reference->ptr() : nullptr);
            options = kernel.options(sizes, options);
          },
          nb::arg(), nb::arg(), nb::arg().none());
  nb::class_<KernelLauncher>(module, "KernelLauncher")
      .def(nb::init<Plan, std::vector<Slot>, Place>())
      .def("launch", &KernelLauncher::launch, nb::arg(), nb::arg(), nb::arg().none(),
           nb::call_guard<Inside>())
      .def("synchronize", &KernelLauncher::synchronize, nb::arg().none(), nb::call_guard<Inside>());
}

void define_module(nb::module_& module) {
  // What a daemon thread holds is never freed, which is no fault to tell the user of.
  nb::set_leak_warnings(false);
  install_exit_gate();
  nb::register_exception_translator(raise_in_python);
  module.def("version", version);
  module.def("basis", [](const std::string& name, int lx) {
    detail::check(semtune_get_basis(name.c_str(), lx, nullptr, nullptr, nullptr));
    std::vector<std::vector<double>> parts{std::vector<double>(static_cast<std::size_t>(lx) * lx),
                                           std::vector<double>(lx), std::vector<double>(lx)};
    detail::check(
        semtune_get_basis(name.c_str(), lx, parts[0].data(), parts[1].data(), parts[2].data()));
    return parts;
  });
  module.def("interpolation", [](const std::string& from, int lx, const std::string& to, int lxd) {
    detail::check(semtune_get_interpolation(from.c_str(), lx, to.c_str(), lxd, nullptr));
    std::vector<double> matrix(static_cast<std::size_t>(lx) * lxd);
    detail::check(semtune_get_interpolation(from.c_str(), lx, to.c_str(), lxd, matrix.data()));
    return matrix;
  });
  define_operator(module);
  define_numbering(module);
  define_options(module);
  define_plan(module);
  define_kernel(module);
}

}  // namespace
}  // namespace semtune::python

// NOLINTNEXTLINE: nanobind's macro writes this function.
NB_MODULE(_core, module) { semtune::python::define_module(module); }
