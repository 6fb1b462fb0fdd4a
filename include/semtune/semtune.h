/* semtune: run-time tuned kernels for spectral-element solvers. The C interface.
 *
 * A call that fails returns a status other than SEMTUNE_SUCCESS, and leaves its reason in
 * semtune_last_error(). It changes nothing, unless its kernel has found the fault. No call aborts,
 * exits or lets an exception out. The caller's locale and floating-point mode have no effect on a
 * call, and are left as they were. */
#ifndef SEMTUNE_SEMTUNE_H
#define SEMTUNE_SEMTUNE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include <stddef.h>
#include <stdint.h>

#define SEMTUNE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* What a call returns. */
typedef enum semtune_status {
  SEMTUNE_SUCCESS = 0,
  SEMTUNE_BAD_ARGUMENT = 1,   /* an argument, option or variable has no valid value */
  SEMTUNE_BAD_PIN = 2,        /* the pin is malformed, or cannot run on this device at this lx */
  SEMTUNE_CACHE_MISS = 3,     /* mode is load-only, and nothing is stored */
  SEMTUNE_NO_DEVICE = 4,      /* the back end that was asked for has no device here */
  SEMTUNE_NO_MEMORY = 5,      /* on the host or the device */
  SEMTUNE_COMPILE_FAILED = 6, /* there is no usable compiler, or it refused the source */
  SEMTUNE_VERIFY_FAILED = 7,  /* no candidate agreed with the reference */
  SEMTUNE_RUNTIME_ERROR = 8,  /* a call to the GPU runtime or the system failed */
  SEMTUNE_INTERNAL_ERROR = 9, /* a fault in semtune itself */
  SEMTUNE_INTERRUPTED = 10    /* the function of semtune_options_set_interrupt asked to stop */
} semtune_status;

/* These handles are opaque. Each function that destroys one accepts NULL. */
typedef struct semtune_options semtune_options;
typedef struct semtune_plan semtune_plan;

/* The release, as "major.minor.patch". */
SEMTUNE_API const char* semtune_version(void);

/* Why this thread's latest failed call failed. Valid until its next failure. Never NULL. */
SEMTUNE_API const char* semtune_last_error(void);

/* Sets that message. It is for libraries that are built on this one. */
SEMTUNE_API void semtune_set_last_error(const char* message);

/* Options */

/* New options have nothing set. */
SEMTUNE_API semtune_status semtune_options_create(semtune_options** options);
SEMTUNE_API void semtune_options_destroy(semtune_options* options);

/* Makes `options` a copy of `from`. */
SEMTUNE_API semtune_status semtune_options_assign(semtune_options* options,
                                                  const semtune_options* from);

/* Sets an option of docs/options.md. Its value beats the environment, which beats the default. */
SEMTUNE_API semtune_status semtune_options_set(semtune_options* options, const char* name,
                                               const char* value);

/* Writes the value that an option has, from what was set, the environment or the default, as text
 * that semtune_options_set takes back. A keyword has the spelling of docs/options.md, and any other
 * option that is off or unset is "none". An operator or basis of your own has no text, and is
 * refused. `size` is the room at `value`, which includes the final zero; `length` gets the length
 * without it. `options`, `value` and `length` may each be NULL. */
SEMTUNE_API semtune_status semtune_options_get(const semtune_options* options, const char* name,
                                               char* value, size_t size, size_t* length);

/* The caller's own basis, copied from host memory. derivative[i + lx*l] is the derivative of
 * polynomial l at node i, and the transpose of that is refused. `nodes` may be NULL, unless the
 * operator needs them. */
SEMTUNE_API semtune_status semtune_options_set_basis(semtune_options* options, int lx,
                                                     const double* derivative,
                                                     const double* weights, const double* nodes);

/* The caller's own interpolation from lx nodes to lxd points, copied from host memory. It implies
 * the option lxd. matrix[q + lxd*l] is polynomial l at point q. */
SEMTUNE_API semtune_status semtune_options_set_interpolation(semtune_options* options, int lx,
                                                             int lxd, const double* matrix);

/* Returns 0 to go on, and anything else to stop. If it asks for a plan, it is refused. */
typedef int (*semtune_interrupt)(void* user_data);

/* semtune_tune_or_load asks this often, in the calling thread, and after each call of a reference.
 * If it is told to stop, it waits for the compiles that have started, keeps their binaries, and
 * returns SEMTUNE_INTERRUPTED. NULL takes the function away. */
SEMTUNE_API semtune_status semtune_options_set_interrupt(semtune_options* options,
                                                         semtune_interrupt should_stop,
                                                         void* user_data);

/* Writes the basis "gll" or "gauss" to those of the three host arrays that are not NULL. */
SEMTUNE_API semtune_status semtune_get_basis(const char* name, int lx, double* derivative,
                                             double* weights, double* nodes);

/* Writes the matrix from the lx nodes of one basis to the lxd nodes of another, to host memory.
 * Each is "gll" or "gauss". matrix[q + lxd*l] is polynomial l at point q. `matrix` may be NULL. */
SEMTUNE_API semtune_status semtune_get_interpolation(const char* from, int lx, const char* to,
                                                     int lxd, double* matrix);

/* Your own element operators and vector kernels. docs/own-operators.md describes the source. */

/* Holds an operator's source, and the declaration of its arrays. */
typedef struct semtune_operator semtune_operator;

/* Says what sort of operator it is. Flags may be added together. */
typedef enum semtune_operator_flag {
  SEMTUNE_INDEPENDENT = 1,     /* the function takes one field to one output, and serves each */
  SEMTUNE_ILL_CONDITIONED = 2, /* kernels are held to the square root of the precision's epsilon */
  SEMTUNE_VECTOR = 4           /* the function is called for each value of plain arrays */
} semtune_operator_flag;

/* Says what an output is made of. */
typedef enum semtune_terms {
  SEMTUNE_DIRECT = 1,
  SEMTUNE_FLUX = 2,
  SEMTUNE_FLUX_AND_DIRECT = 3,
  /* A vector kernel's output starts at the array's value. On an element operator, add this to one
   * of the above: the result is added to the array. */
  SEMTUNE_IN_PLACE = 4,
  /* The array is one double on the device. */
  SEMTUNE_SUM = 8,
  SEMTUNE_MIN = 16,
  SEMTUNE_MAX = 32,
  /* Add this to an element operator's terms: the array has a value per node of the numbering, which
   * is the sum over the node's points in ascending order. */
  SEMTUNE_TO_NODES = 64,
  /* The function gets a real&, whose value stays at the points where the operator is evaluated. It
   * starts at 0, or with SEMTUNE_IN_PLACE at the array's value. */
  SEMTUNE_AT_POINTS = 128
} semtune_terms;

/* Says how an input is stored, and how the function gets it. */
typedef enum semtune_input_kind {
  SEMTUNE_FIELD = 0, /* one value per point, which is differentiated; these come first */
  SEMTUNE_PER_POINT = 1,
  SEMTUNE_PER_ELEMENT = 2,
  SEMTUNE_UNIFORM = 3,
  SEMTUNE_HOST_SCALAR = 4, /* a double on the host, which is read during semtune_apply */
  SEMTUNE_RESULT = 5,      /* a double on the device, as a reduction leaves it */
  /* These two read through a numbering. The first is stored once per node: on an element operator
   * it is a field, and a vector kernel that has one runs over the points. The second has one value
   * per point, and a vector kernel that has one runs over the nodes and gets the sum over each. */
  SEMTUNE_PER_NODE = 6,
  SEMTUNE_SUMMED = 7
} semtune_input_kind;

/* Works out one element, in doubles in host memory whatever the plan's precision and back end. For
 * a vector kernel it works out one value, and lx is 0. An output in place starts with its old
 * values. A reduction's array takes a term for each point, and starts with terms of no effect.
 * With the option lxd it works on those points, and the library interpolates around it.
 * Components are interleaved, whatever the layout, and a struct comes as its bytes. */
typedef void (*semtune_reference)(int lx, const double* derivative, const double* weights,
                                  double* const* outputs, const double* const* inputs,
                                  void* user_data);

/* `source` defines the function `pointwise`. `flags` is 0, or a sum of semtune_operator_flag. */
SEMTUNE_API semtune_status semtune_operator_create(const char* name, const char* source, int flags,
                                                   semtune_operator** op);
SEMTUNE_API semtune_status semtune_operator_copy(const semtune_operator* from,
                                                 semtune_operator** op);
SEMTUNE_API void semtune_operator_destroy(semtune_operator* op);

/* In the order of the function's parameters and of apply's arrays. `terms` is a semtune_terms and
 * `kind` a semtune_input_kind. `values` counts those of an element, or in all; a point has 1. */
SEMTUNE_API semtune_status semtune_operator_add_output(semtune_operator* op, const char* name,
                                                       int terms);
SEMTUNE_API semtune_status semtune_operator_add_input(semtune_operator* op, const char* name,
                                                      int kind, int values);

/* Adds an input that is a struct on the host, which semtune_apply reads at once. The function takes
 * it by constant reference. Kernels are verified with `example`, which is copied. An operator's
 * structs have at most 4096 bytes in all. */
SEMTUNE_API semtune_status semtune_operator_add_constants(semtune_operator* op, const char* name,
                                                          const void* example, size_t bytes);

/* The next five say how an array with values per point or per node is stored. Each changes the
 * latest array of that name. With components, from 1 to 256, the function gets an array of them. */
SEMTUNE_API semtune_status semtune_operator_set_components(semtune_operator* op, const char* array,
                                                           int components);

/* `layout` is "by_component", which is the default, "interleaved" or "by_element". */
SEMTUNE_API semtune_status semtune_operator_set_layout(semtune_operator* op, const char* array,
                                                       const char* layout);

/* Any other layout, by the distances in values to the next point or node, component and element.
 * `element` may be 0, if each element's points go on where those of the one before end. */
SEMTUNE_API semtune_status semtune_operator_set_strides(semtune_operator* op, const char* array,
                                                        int64_t point, int64_t component,
                                                        int64_t element);

/* `type` is "f64" or "f32". The arithmetic stays in the plan's precision. */
SEMTUNE_API semtune_status semtune_operator_set_stored(semtune_operator* op, const char* array,
                                                       const char* type);

/* A field, or an output with terms, has this many nodes per direction, and not the plan's lx. */
SEMTUNE_API semtune_status semtune_operator_set_lx(semtune_operator* op, const char* array, int lx);

/* Kernels are verified on a few elements of these values, which are copied from host memory. They
 * are doubles in the array's layout: the whole array, or any number of elements of one that is not
 * stored per node. The samples of one operator should start with the same element. */
SEMTUNE_API semtune_status semtune_operator_set_sample(semtune_operator* op, const char* array,
                                                       const double* values, int64_t count);

/* The same, from values that you have gathered: those of some elements, one after another, with the
 * components interleaved, whatever the array's layout and numbering. */
SEMTUNE_API semtune_status semtune_operator_set_gathered_sample(semtune_operator* op,
                                                                const char* array,
                                                                const double* values,
                                                                int64_t count);

/* Kernels are verified on values of this input from `least` to `most`. Declare the input first; an
 * output in place counts as one. Without a range, an element operator's fields and outputs lie from
 * -1 to 1, and all else from 0.5 to 1.5. */
SEMTUNE_API semtune_status semtune_operator_set_range(semtune_operator* op, const char* input,
                                                      double least, double most);

/* The largest error that a kernel may have, as a fraction of the element's largest value. */
SEMTUNE_API semtune_status semtune_operator_set_tolerance(semtune_operator* op, double relative);

/* Without one, kernels are checked against plain loops around the same function. With one, a stored
 * kernel is checked too, each time that it is loaded. It is called only within
 * semtune_tune_or_load, in the calling thread, and may use other plans. */
SEMTUNE_API semtune_status semtune_operator_set_reference(semtune_operator* op,
                                                          semtune_reference reference,
                                                          void* user_data);

/* Copies the operator. It takes the place of the option `operator`. */
SEMTUNE_API semtune_status semtune_options_set_operator(semtune_options* options,
                                                        const semtune_operator* op);

/* Numberings. They say what points of a mesh are the same node. docs/meshes.md describes their
 * use. */

/* Holds the nodes of one mesh. */
typedef struct semtune_numbering semtune_numbering;

/* Says what the id 0 stands for. */
typedef enum semtune_zero {
  SEMTUNE_ZERO_UNSTATED = 0,
  SEMTUNE_ZERO_IS_NODE = 1,    /* the ids count from 0 */
  SEMTUNE_ZERO_IS_UNSHARED = 2 /* each point that has it is a node of its own, as for gslib */
} semtune_zero;

/* One id per point, in host memory: equal ids are one node. A negative id is refused, since other
 * libraries give it a meaning. So is the id 0 on several points, unless those cannot be one node,
 * and then each is a node of its own. At most 2^29 points. */
SEMTUNE_API semtune_status semtune_numbering_create(int lx, int64_t elements, const int64_t* ids,
                                                    semtune_numbering** numbering);

/* The same, with the meaning of the id 0 stated. `zero` is a semtune_zero. */
SEMTUNE_API semtune_status semtune_numbering_create_with(int lx, int64_t elements,
                                                         const int64_t* ids, int zero,
                                                         semtune_numbering** numbering);

/* The same, for hexahedra with `dim` 3, quadrilaterals with 2, or lines with 1. */
SEMTUNE_API semtune_status semtune_numbering_from_ids(int lx, int dim, int64_t elements,
                                                      const int64_t* ids, int zero,
                                                      semtune_numbering** numbering);

/* The nodes keep the caller's numbers, which count from 0 and are also their ids. No number is
 * special, and a node may have no point. `nodes` is their count, or -1 if the largest is the last.
 * Quadrilaterals or lines that are numbered into the nodes of a mesh are its faces. */
SEMTUNE_API semtune_status semtune_numbering_from_nodes(int lx, int dim, int64_t elements,
                                                        const int64_t* node_of_point, int64_t nodes,
                                                        semtune_numbering** numbering);
SEMTUNE_API semtune_status semtune_numbering_from_nodes32(int lx, int dim, int64_t elements,
                                                          const int32_t* node_of_point,
                                                          int64_t nodes,
                                                          semtune_numbering** numbering);
SEMTUNE_API void semtune_numbering_destroy(semtune_numbering* numbering);

/* From the ids of each element's 8 vertices, or 4 with `dim` 2, in any orientation. `order` is
 * "tensor", with r fastest, or "vtk" as in gmsh and Exodus. A mesh that its vertices cannot
 * describe is refused. The message counts elements from 0, or takes their numbers from `labels` if
 * that is not NULL. A node's id is its number. */
SEMTUNE_API semtune_status semtune_numbering_from_vertices(int lx, int dim, int64_t elements,
                                                           const int64_t* vertices,
                                                           const char* order, const int64_t* labels,
                                                           semtune_numbering** numbering);

/* Any of the three may be NULL. */
SEMTUNE_API semtune_status semtune_numbering_get_size(const semtune_numbering* numbering, int* lx,
                                                      int* dim, int64_t* elements);

/* Writes the element and the face of each face that has no neighbour on any rank, in ascending
 * order. Both count from 0, the faces as r = -1, r = 1, s = -1 and so on. `faces` has room for
 * `room` such pairs, or is NULL to ask only for their count. */
SEMTUNE_API semtune_status semtune_numbering_boundary_faces(const semtune_numbering* numbering,
                                                            int64_t* faces, int64_t room,
                                                            int64_t* count);

/* Numbers `count` such faces into the same nodes, as elements of one dimension less. If an element
 * is right-handed, the cross product of a face's r and s points out of it, and a line runs
 * anticlockwise. */
SEMTUNE_API semtune_status semtune_numbering_of_faces(const semtune_numbering* numbering,
                                                      int64_t count, const int64_t* faces,
                                                      semtune_numbering** of_faces);

/* The same nodes, as one rank's part of a mesh. semtune_mpi_numbering_create calls it, and so may a
 * transport of your own. `nodes` lists the node at each place of the buffer of pack and unpack: for
 * each rank in ascending order, this one included, the nodes that it shares with this one. `faces`
 * has the `face_count` pairs that have a neighbour on another rank; -1 says that they are not
 * known.
 */
SEMTUNE_API semtune_status semtune_numbering_with_other_ranks(const semtune_numbering* numbering,
                                                              int64_t count, const int64_t* nodes,
                                                              int64_t face_count,
                                                              const int64_t* faces,
                                                              semtune_numbering** part);

/* The number of nodes, or 0 if `numbering` is NULL. */
SEMTUNE_API int64_t semtune_numbering_nodes(const semtune_numbering* numbering);

/* Writes each point's node, from 0, to host memory. From ids, the library chooses their order. */
SEMTUNE_API semtune_status semtune_numbering_get_nodes(const semtune_numbering* numbering,
                                                       int64_t* node_of_point);

/* The numbering may be destroyed afterwards. An operator that does not read through one ignores it.
 */
SEMTUNE_API semtune_status semtune_options_set_numbering(semtune_options* options,
                                                         const semtune_numbering* numbering);

/* Gives an array that is stored per node a numbering of its own, with that numbering's lx. All the
 * numberings of an operator have the same elements. */
SEMTUNE_API semtune_status semtune_operator_set_numbering(semtune_operator* op, const char* array,
                                                          const semtune_numbering* numbering);

/* For pack and unpack: the ids of the nodes that other ranks share, in the order of the buffer.
 * They are copied from host memory. An id may come several times. A numbering that knows its other
 * ranks needs none. */
SEMTUNE_API semtune_status semtune_options_set_shared_nodes(semtune_options* options, int64_t count,
                                                            const int64_t* ids);

/* Plans */

/* Finds the fastest kernel for lx points per direction: from the cache, or else by tuning. The plan
 * belongs to the device and context that are current. lx is 0 for a vector kernel with no
 * numbering, and `options` may be NULL. */
SEMTUNE_API semtune_status semtune_tune_or_load(int lx, const semtune_options* options,
                                                semtune_plan** plan);
SEMTUNE_API void semtune_plan_destroy(semtune_plan* plan);

/* Launches the kernel on `stream`, a hipStream_t or cudaStream_t, and does nothing else. It may be
 * captured into a graph, and called from several threads. On the CPU it is synchronous and ignores
 * `stream`. Inputs may overlap each other; an output may overlap nothing.
 *
 * Arrays hold doubles in an f64 plan and floats in an f32 plan, with these exceptions:
 *   - a reduction's result, a host scalar and an input of the kind SEMTUNE_RESULT are doubles;
 *   - an array may have a stored type of its own;
 *   - constants are a struct on the host, and the arrays of xor are bytes;
 *   - a list of elements holds int32_t, from 0;
 *   - a list of vectors is an array of their pointers, on the device.
 *
 * Bad values that only a GPU can see, as in a list, make the plan's next apply fail, or else the
 * next semtune_synchronize or copy. */
SEMTUNE_API semtune_status semtune_apply(const semtune_plan* plan, int64_t elements,
                                         void* const* outputs, int n_outputs,
                                         const void* const* inputs, int n_inputs, void* stream);

/* Stands for the size of an array that the caller does not know. */
#define SEMTUNE_UNKNOWN_SIZE SIZE_MAX

/* The same, with each array's size in bytes. It refuses an array that is too short or does not
 * fit its layout, a struct of another size, and a list of elements that reaches past an end. */
SEMTUNE_API semtune_status semtune_apply_sized(const semtune_plan* plan, int64_t elements,
                                               void* const* outputs, const size_t* output_bytes,
                                               int n_outputs, const void* const* inputs,
                                               const size_t* input_bytes, int n_inputs,
                                               void* stream);

/* These strings live as long as the plan. They are NULL if the plan is. */
SEMTUNE_API const char* semtune_plan_json(const semtune_plan* plan);
SEMTUNE_API const char* semtune_plan_backend(const semtune_plan* plan);   /* hip, cuda or cpu */
SEMTUNE_API const char* semtune_plan_precision(const semtune_plan* plan); /* f64 or f32 */
SEMTUNE_API const char* semtune_plan_strategy(const semtune_plan* plan);  /* an exact pin */

/* The type of array n, from 0: double, float, int32, byte or pointer. NULL if there is no such
 * array. */
SEMTUNE_API const char* semtune_plan_output_type(const semtune_plan* plan, int n);
SEMTUNE_API const char* semtune_plan_input_type(const semtune_plan* plan, int n);

/* The size of the workspace that an operator with reductions keeps for each stream; 0 for any
 * other. A caller need not provide one. If one follows the outputs of semtune_apply, it is left
 * alone. */
SEMTUNE_API size_t semtune_plan_workspace_bytes(const semtune_plan* plan);

/* Any kernel. docs/kernels.md has the description of a HIP or CUDA kernel of your own. */

/* Holds a description, with its source. */
typedef struct semtune_kernel semtune_kernel;

/* `description` is the path of a JSON file, or the JSON itself. All its files are read at once. */
SEMTUNE_API semtune_status semtune_kernel_create(const char* description, semtune_kernel** kernel);
SEMTUNE_API void semtune_kernel_destroy(semtune_kernel* kernel);

/* Its name, its sizes, and the arguments that a launch takes. The string lives as long as the
 * kernel, and is NULL if that is. */
SEMTUNE_API const char* semtune_kernel_json(const semtune_kernel* kernel);

/* Kernels are verified and timed on a copy of these bytes from host memory, in the place of random
 * values. They are the whole argument, in its own type, at the sizes that are tuned for. */
SEMTUNE_API semtune_status semtune_kernel_set_sample(semtune_kernel* kernel, const char* argument,
                                                     const void* values, size_t bytes);

/* Does the kernel's work on the host. It gets the arguments of semtune_launch in host memory, each
 * with its length in bytes, and may get smaller sizes than those that are tuned for. It returns 0
 * unless it has failed. */
typedef int (*semtune_kernel_reference)(const int64_t* sizes, void* const* arguments,
                                        const size_t* bytes, void* user_data);

/* It takes the place of the description's reference, and NULL takes it away. It is called as that
 * of semtune_operator_set_reference is. */
SEMTUNE_API semtune_status semtune_kernel_set_reference(semtune_kernel* kernel,
                                                        semtune_kernel_reference reference,
                                                        void* user_data);

/* Gives a plan for these sizes, which are in the description's order. `options` may be NULL. */
SEMTUNE_API semtune_status semtune_kernel_tune_or_load(const semtune_kernel* kernel,
                                                       const int64_t* sizes, int n_sizes,
                                                       const semtune_options* options,
                                                       semtune_plan** plan);

/* Copies the kernel into the options, in the place of an operator. Calls that take options, such as
 * those for MPI and for an exported plan, then serve it, with lx 0. Without `sizes`, the option of
 * that name gives them. */
SEMTUNE_API semtune_status semtune_options_set_kernel(semtune_options* options,
                                                      const semtune_kernel* kernel,
                                                      const int64_t* sizes, int n_sizes);

/* Launches the plan's kernel on `stream`, and returns at once. It takes any sizes for which the
 * description's rules hold, and with none those of the plan. `arguments` has those without a
 * `value`, in order: an array's address on the device, and a scalar's or a struct's on the host. */
SEMTUNE_API semtune_status semtune_launch(const semtune_plan* plan, const int64_t* sizes,
                                          int n_sizes, const void* const* arguments,
                                          int n_arguments, void* stream);

/* The same, with each argument's size in bytes. It refuses an array that is too short, and a scalar
 * or a struct of another size. Without `sizes` it refuses a longer array too, which was meant for
 * others. */
SEMTUNE_API semtune_status semtune_launch_sized(const semtune_plan* plan, const int64_t* sizes,
                                                int n_sizes, const void* const* arguments,
                                                const size_t* bytes, int n_arguments, void* stream);

/* The type of a launch's argument n, from 0, as the description has it, and with a * after it for
 * an array. NULL if there is no such argument. */
SEMTUNE_API const char* semtune_plan_argument_type(const semtune_plan* plan, int n);

/* Sharing a plan. Processes can do that by any means, and semtune_mpi.h is built on these. */

/* The plan as bytes, binary included. They live as long as the plan. */
SEMTUNE_API semtune_status semtune_plan_export(const semtune_plan* plan, const void** bytes,
                                               size_t* size);

/* Loads them on the current device, with no file or compiler. They are code: take them only from a
 * source that you trust. `options` may be NULL, but for your own operator, basis, matrix or
 * numbering. Refuses a plan for another kind of device, or for another problem than `options`
 * names. */
SEMTUNE_API semtune_status semtune_plan_import(const void* bytes, size_t size,
                                               const semtune_options* options, semtune_plan** plan);

/* Tells whether two processes can share a plan. */
typedef struct semtune_request {
  uint64_t device_kind; /* the same for devices that can share a plan */
  uint64_t problem; /* the same if, besides, all that bears on the choice is, but for its size */
  int64_t elements; /* the option, or -1 */
} semtune_request;

/* What semtune_tune_or_load would be asked for. It touches no cache. */
SEMTUNE_API semtune_status semtune_describe_request(int lx, const semtune_options* options,
                                                    semtune_request* request);

/* Memory. It is that of the plan's back end, for programs that are to run on any. It outlives the
 * plan, and any plan of the same device serves for it. The copies follow the default stream's work,
 * and block. */

/* A size of 0 gives NULL, which semtune_free accepts. semtune_synchronize waits for a stream. */
SEMTUNE_API semtune_status semtune_allocate(const semtune_plan* plan, size_t bytes, void** memory);
SEMTUNE_API semtune_status semtune_free(const semtune_plan* plan, void* memory);
SEMTUNE_API semtune_status semtune_copy_to_device(const semtune_plan* plan, void* device,
                                                  const void* host, size_t bytes);
SEMTUNE_API semtune_status semtune_copy_to_host(const semtune_plan* plan, void* host,
                                                const void* device, size_t bytes);
SEMTUNE_API semtune_status semtune_synchronize(const semtune_plan* plan, void* stream);

/* Devices. They serve a program that needs memory before it has a plan, or work on a stream. Its
 * memory is the same as a plan's, and outlives the handle. */

/* Stands for one GPU, or for the CPU. */
typedef struct semtune_device semtune_device;

/* Says where memory lies. */
typedef enum semtune_place {
  SEMTUNE_ON_DEVICE = 0,
  SEMTUNE_ON_HOST = 1 /* it is pinned, and kernels may write it */
} semtune_place;

/* Says which way a copy goes. */
typedef enum semtune_direction {
  SEMTUNE_TO_DEVICE = 0,
  SEMTUNE_TO_HOST = 1,
  SEMTUNE_WITHIN_DEVICE = 2
} semtune_direction;

/* Opens the current device of the option `backend`. `options` may be NULL. */
SEMTUNE_API semtune_status semtune_device_open(const semtune_options* options,
                                               semtune_device** device);
SEMTUNE_API void semtune_device_destroy(semtune_device* device);

/* hip, cuda or cpu. The string lives as long as the handle, and is NULL if that is. */
SEMTUNE_API const char* semtune_device_backend(const semtune_device* device);

/* The threads of a wave, or on the CPU the 32-bit lanes of a vector. 0 if `device` is NULL. */
SEMTUNE_API int semtune_device_wave_size(const semtune_device* device);

/* `place` is a semtune_place. A size of 0 gives NULL. semtune_device_free takes memory of either
 * place, or NULL. */
SEMTUNE_API semtune_status semtune_device_allocate(const semtune_device* device, size_t bytes,
                                                   int place, void** memory);
SEMTUNE_API semtune_status semtune_device_free(const semtune_device* device, void* memory);

/* These two are queued on `stream`, and are done once it is synchronised. `direction` is a
 * semtune_direction, the two ranges of a copy may not overlap, and `byte` is from 0 to 255. */
SEMTUNE_API semtune_status semtune_device_copy(const semtune_device* device, void* to,
                                               const void* from, size_t bytes, int direction,
                                               void* stream);
SEMTUNE_API semtune_status semtune_device_fill(const semtune_device* device, void* memory, int byte,
                                               size_t bytes, void* stream);

/* Waits for a stream. Like semtune_synchronize, it fails if a kernel has reported a bad value. */
SEMTUNE_API semtune_status semtune_device_synchronize(const semtune_device* device, void* stream);

/* A number that tells the allocation around `memory` from an earlier one at the same address. It is
 * 0 if the runtime does not know the address, on the CPU, and if `device` is NULL. */
SEMTUNE_API uint64_t semtune_device_allocation_id(const semtune_device* device, const void* memory);

/* Messages */

/* Says how important a message is. */
typedef enum semtune_log_level {
  SEMTUNE_LOG_WARN = 1,
  SEMTUNE_LOG_INFO = 2,
  SEMTUNE_LOG_DEBUG = 3
} semtune_log_level;

/* Takes one message, which lasts only for the call. */
typedef void (*semtune_log_callback)(semtune_log_level level, const char* message, void* user_data);

/* Takes the messages that the option `log` lets through, in place of standard error; NULL puts
 * them back. It is called from any thread, one call at a time. If it asks for a plan, it is
 * refused. */
SEMTUNE_API void semtune_set_log_callback(semtune_log_callback callback, void* user_data);

/* Sends a message as semtune's own go: if the option `log` lets it through, to the callback, and
 * each warning once. It is for libraries that are built on this one. `level` is a
 * semtune_log_level, and `options` may be NULL. It may be called as the process exits, and then
 * writes to standard error, since the callback's data may be gone. */
SEMTUNE_API semtune_status semtune_log(const semtune_options* options, int level,
                                       const char* message);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
