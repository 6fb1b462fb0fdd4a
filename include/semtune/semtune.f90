! The Fortran form of semtune.h, which describes the calls. Functions return a status, strings are
! Fortran's own, and arrays are type(c_ptr). Module files suit one compiler only: with another,
! compile this source along with your own.
module semtune
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: semtune_version, semtune_last_error, semtune_set_last_error, semtune_set_log_callback
  public :: semtune_log, semtune_get_interpolation, semtune_options_get
  public :: semtune_get_basis, semtune_options_create, semtune_options_destroy, &
            semtune_options_assign, semtune_options_set, semtune_options_set_basis, &
            semtune_options_set_interpolation, semtune_options_set_operator, &
            semtune_options_set_interrupt
  public :: semtune_operator_create, semtune_operator_copy, semtune_operator_destroy, &
            semtune_operator_add_output, semtune_operator_add_input, semtune_operator_set_range, &
            semtune_operator_set_tolerance, semtune_operator_set_reference
  public :: semtune_operator_add_constants, semtune_operator_set_components, &
            semtune_operator_set_layout, semtune_operator_set_strides, &
            semtune_operator_set_stored, semtune_operator_set_lx, semtune_operator_set_numbering, &
            semtune_operator_set_sample, semtune_operator_set_gathered_sample
  public :: semtune_numbering_from_ids, semtune_numbering_from_nodes, semtune_numbering_from_nodes32
  public :: semtune_numbering_create, semtune_numbering_create_with, semtune_numbering_destroy, &
            semtune_numbering_nodes, semtune_numbering_get_nodes, semtune_options_set_numbering, &
            semtune_options_set_shared_nodes
  public :: semtune_numbering_from_vertices, semtune_numbering_get_size, &
            semtune_numbering_boundary_faces, semtune_numbering_of_faces, &
            semtune_numbering_with_other_ranks
  public :: semtune_tune_or_load, semtune_plan_destroy, semtune_apply, semtune_plan_json, &
            semtune_plan_backend, semtune_plan_precision, semtune_plan_strategy, &
            semtune_plan_output_type, semtune_plan_input_type, semtune_plan_workspace_bytes, &
            semtune_plan_export, semtune_plan_import, semtune_describe_request, semtune_apply_sized
  public :: semtune_allocate, semtune_free, semtune_copy_to_device, semtune_copy_to_host, &
            semtune_synchronize
  public :: semtune_device_open, semtune_device_destroy, semtune_device_backend, &
            semtune_device_wave_size, semtune_device_allocate, semtune_device_free, &
            semtune_device_copy, semtune_device_fill, semtune_device_synchronize, &
            semtune_device_allocation_id
  public :: semtune_kernel_create, semtune_kernel_destroy, semtune_kernel_json, &
            semtune_kernel_set_sample, semtune_kernel_set_reference, semtune_kernel_tune_or_load, &
            semtune_options_set_kernel, semtune_launch, semtune_launch_sized, &
            semtune_plan_argument_type
  public :: semtune_reference, semtune_kernel_reference, semtune_log_callback, semtune_interrupt
  ! This one has no form in C. It is public only for the module semtune_mpi.
  public :: semtune_check_mesh_array

  integer, parameter, public :: SEMTUNE_SUCCESS = 0, SEMTUNE_BAD_ARGUMENT = 1, &
    SEMTUNE_BAD_PIN = 2, SEMTUNE_CACHE_MISS = 3, SEMTUNE_NO_DEVICE = 4, SEMTUNE_NO_MEMORY = 5, &
    SEMTUNE_COMPILE_FAILED = 6, SEMTUNE_VERIFY_FAILED = 7, SEMTUNE_RUNTIME_ERROR = 8, &
    SEMTUNE_INTERNAL_ERROR = 9, SEMTUNE_INTERRUPTED = 10
  integer, parameter, public :: SEMTUNE_INDEPENDENT = 1, SEMTUNE_ILL_CONDITIONED = 2, &
    SEMTUNE_VECTOR = 4
  integer, parameter, public :: SEMTUNE_DIRECT = 1, SEMTUNE_FLUX = 2, SEMTUNE_FLUX_AND_DIRECT = 3, &
    SEMTUNE_IN_PLACE = 4, SEMTUNE_SUM = 8, SEMTUNE_MIN = 16, SEMTUNE_MAX = 32, &
    SEMTUNE_TO_NODES = 64, SEMTUNE_AT_POINTS = 128
  integer, parameter, public :: SEMTUNE_FIELD = 0, SEMTUNE_PER_POINT = 1, SEMTUNE_PER_ELEMENT = 2, &
    SEMTUNE_UNIFORM = 3, SEMTUNE_HOST_SCALAR = 4, SEMTUNE_RESULT = 5, SEMTUNE_PER_NODE = 6, &
    SEMTUNE_SUMMED = 7
  integer, parameter, public :: SEMTUNE_LOG_WARN = 1, SEMTUNE_LOG_INFO = 2, SEMTUNE_LOG_DEBUG = 3
  integer, parameter, public :: SEMTUNE_ZERO_UNSTATED = 0, SEMTUNE_ZERO_IS_NODE = 1, &
    SEMTUNE_ZERO_IS_UNSHARED = 2
  integer, parameter, public :: SEMTUNE_ON_DEVICE = 0, SEMTUNE_ON_HOST = 1
  integer, parameter, public :: SEMTUNE_TO_DEVICE = 0, SEMTUNE_TO_HOST = 1, &
    SEMTUNE_WITHIN_DEVICE = 2
  integer(c_size_t), parameter, public :: SEMTUNE_UNKNOWN_SIZE = -1

  type, public :: semtune_options
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_options

  type, public :: semtune_plan
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_plan

  type, public :: semtune_device
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_device

  type, public :: semtune_operator
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_operator

  type, public :: semtune_kernel
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_kernel

  type, public :: semtune_numbering
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_numbering

  type, bind(c), public :: semtune_request
    integer(c_int64_t) :: device_kind = 0, problem = 0, elements = -1
  end type semtune_request

  abstract interface
    ! c_f_pointer turns each of `outputs` and `inputs` into an array of real(c_double).
    subroutine semtune_reference(lx, derivative, weights, outputs, inputs, user_data) bind(c)
      import
      integer(c_int), value :: lx
      real(c_double), intent(in) :: derivative(lx, lx), weights(lx)
      type(c_ptr), intent(in) :: outputs(*), inputs(*)
      type(c_ptr), value :: user_data
    end subroutine semtune_reference
    integer(c_int) function semtune_kernel_reference(sizes, arguments, bytes, user_data) bind(c)
      import
      integer(c_int64_t), intent(in) :: sizes(*)
      type(c_ptr), intent(in) :: arguments(*)
      integer(c_size_t), intent(in) :: bytes(*)
      type(c_ptr), value :: user_data
    end function semtune_kernel_reference
    ! The message ends at its first c_null_char.
    subroutine semtune_log_callback(level, message, user_data) bind(c)
      import
      integer(c_int), value :: level
      character(kind=c_char), intent(in) :: message(*)
      type(c_ptr), value :: user_data
    end subroutine semtune_log_callback
    integer(c_int) function semtune_interrupt(user_data) bind(c)
      import
      type(c_ptr), value :: user_data
    end function semtune_interrupt
  end interface

  ! An array's shape is checked, and it may have dimensions joined. There is a procedure for each
  ! rank, since flang 19 cannot compile an argument of assumed rank.

  ! d(i, l) is the derivative of polynomial l at node i.
  interface semtune_get_basis
    module procedure get_basis_rank_1, get_basis_rank_2
  end interface semtune_get_basis

  interface semtune_options_set_basis
    module procedure set_basis_rank_1, set_basis_rank_2
  end interface semtune_options_set_basis

  ! matrix(q, l) is polynomial l at point q.
  interface semtune_get_interpolation
    module procedure get_interpolation_rank_1, get_interpolation_rank_2
  end interface semtune_get_interpolation

  interface semtune_options_set_interpolation
    module procedure set_interpolation_rank_1, set_interpolation_rank_2
  end interface semtune_options_set_interpolation

  ! The ids have the shape (lx, lx, lx, elements). They and the element count may have 32 or 64
  ! bits. All three names take the optional arguments `zero` and `dim`, and with dim 2 the shape is
  ! (lx, lx, elements).
  interface semtune_numbering_create
    module procedure numbering_64_rank_1, numbering_64_rank_2, numbering_64_rank_3, &
      numbering_64_rank_4, numbering_32_rank_1, numbering_32_rank_2, numbering_32_rank_3, &
      numbering_32_rank_4
  end interface semtune_numbering_create

  interface semtune_numbering_create_with
    module procedure numbering_64_rank_1, numbering_64_rank_2, numbering_64_rank_3, &
      numbering_64_rank_4, numbering_32_rank_1, numbering_32_rank_2, numbering_32_rank_3, &
      numbering_32_rank_4
  end interface semtune_numbering_create_with

  interface semtune_numbering_from_ids
    module procedure numbering_64_rank_1, numbering_64_rank_2, numbering_64_rank_3, &
      numbering_64_rank_4, numbering_32_rank_1, numbering_32_rank_2, numbering_32_rank_3, &
      numbering_32_rank_4
  end interface semtune_numbering_from_ids

  ! The nodes count from 0 here too. Their count has to be given, so that numbers from 1 are refused.
  interface semtune_numbering_from_nodes
    module procedure nodes_64_rank_1, nodes_64_rank_2, nodes_64_rank_3, nodes_64_rank_4, &
      nodes_32_rank_1, nodes_32_rank_2, nodes_32_rank_3, nodes_32_rank_4
  end interface semtune_numbering_from_nodes

  interface semtune_numbering_from_nodes32
    module procedure nodes_64_rank_1, nodes_64_rank_2, nodes_64_rank_3, nodes_64_rank_4, &
      nodes_32_rank_1, nodes_32_rank_2, nodes_32_rank_3, nodes_32_rank_4
  end interface semtune_numbering_from_nodes32

  ! The vertices have the shape (8, elements), or (4, elements) with dim 2. A refusal counts the
  ! elements from 0, unless the optional `labels` gives each a number.
  interface semtune_numbering_from_vertices
    module procedure vertices_64_rank_1, vertices_64_rank_2, vertices_32_rank_1, vertices_32_rank_2
  end interface semtune_numbering_from_vertices

  ! It allocates `faces` with the shape (2, count). Each column has an element and its face, and
  ! both count from 0, as they do in C: add 1 to index an array with them.
  interface semtune_numbering_boundary_faces
    module procedure boundary_faces_64, boundary_faces_32
  end interface semtune_numbering_boundary_faces

  ! `faces` has such columns, which count from 0.
  interface semtune_numbering_of_faces
    module procedure of_faces_64, of_faces_32
  end interface semtune_numbering_of_faces

  ! The nodes, the elements and the faces count from 0. Without `faces`, they are not known.
  interface semtune_numbering_with_other_ranks
    module procedure with_other_ranks_64, with_other_ranks_32
  end interface semtune_numbering_with_other_ranks

  ! The nodes count from 0, as they do in C.
  interface semtune_numbering_get_nodes
    module procedure get_nodes_rank_1, get_nodes_rank_2, get_nodes_rank_3, get_nodes_rank_4
  end interface semtune_numbering_get_nodes

  interface semtune_apply
    module procedure apply_32, apply_64
  end interface semtune_apply

  interface semtune_apply_sized
    module procedure apply_sized_32, apply_sized_64
  end interface semtune_apply_sized

  ! A kernel's sizes may have 32 or 64 bits. A launch with none takes the plan's.
  interface semtune_kernel_tune_or_load
    module procedure kernel_tune_or_load_32, kernel_tune_or_load_64
  end interface semtune_kernel_tune_or_load

  interface semtune_options_set_kernel
    module procedure set_kernel_32, set_kernel_64
  end interface semtune_options_set_kernel

  interface semtune_launch
    module procedure launch_32, launch_64
  end interface semtune_launch

  interface semtune_launch_sized
    module procedure launch_sized_32, launch_sized_64
  end interface semtune_launch_sized

  interface
    integer(c_int) function c_kernel_create(description, kernel) &
        bind(c, name='semtune_kernel_create')
      import
      character(kind=c_char), intent(in) :: description(*)
      type(c_ptr), intent(inout) :: kernel
    end function c_kernel_create
    subroutine c_kernel_destroy(kernel) bind(c, name='semtune_kernel_destroy')
      import
      type(c_ptr), value :: kernel
    end subroutine c_kernel_destroy
    pure type(c_ptr) function c_kernel_json(kernel) bind(c, name='semtune_kernel_json')
      import
      type(c_ptr), value :: kernel
    end function c_kernel_json
    integer(c_int) function c_kernel_set_sample(kernel, argument, values, bytes) &
        bind(c, name='semtune_kernel_set_sample')
      import
      type(c_ptr), value :: kernel, values
      character(kind=c_char), intent(in) :: argument(*)
      integer(c_size_t), value :: bytes
    end function c_kernel_set_sample
    integer(c_int) function c_kernel_set_reference(kernel, reference, user_data) &
        bind(c, name='semtune_kernel_set_reference')
      import
      type(c_ptr), value :: kernel, user_data
      type(c_funptr), value :: reference
    end function c_kernel_set_reference
    integer(c_int) function c_kernel_tune_or_load(kernel, sizes, n_sizes, options, plan) &
        bind(c, name='semtune_kernel_tune_or_load')
      import
      type(c_ptr), value :: kernel, options
      integer(c_int64_t), intent(in) :: sizes(*)
      integer(c_int), value :: n_sizes
      type(c_ptr), intent(inout) :: plan
    end function c_kernel_tune_or_load
    integer(c_int) function c_options_set_kernel(options, kernel, sizes, n_sizes) &
        bind(c, name='semtune_options_set_kernel')
      import
      type(c_ptr), value :: options, kernel
      integer(c_int64_t), intent(in) :: sizes(*)
      integer(c_int), value :: n_sizes
    end function c_options_set_kernel
    integer(c_int) function c_launch(plan, sizes, n_sizes, arguments, n_arguments, stream) &
        bind(c, name='semtune_launch')
      import
      type(c_ptr), value :: plan, stream
      integer(c_int64_t), intent(in) :: sizes(*)
      type(c_ptr), intent(in) :: arguments(*)
      integer(c_int), value :: n_sizes, n_arguments
    end function c_launch
    integer(c_int) function c_launch_sized(plan, sizes, n_sizes, arguments, bytes, n_arguments, &
                                           stream) bind(c, name='semtune_launch_sized')
      import
      type(c_ptr), value :: plan, stream
      integer(c_int64_t), intent(in) :: sizes(*)
      type(c_ptr), intent(in) :: arguments(*)
      integer(c_size_t), intent(in) :: bytes(*)
      integer(c_int), value :: n_sizes, n_arguments
    end function c_launch_sized
    pure type(c_ptr) function c_plan_argument_type(plan, n) &
        bind(c, name='semtune_plan_argument_type')
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: n
    end function c_plan_argument_type
    pure integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function c_strlen
    pure type(c_ptr) function c_version() bind(c, name='semtune_version')
      import
    end function c_version
    pure type(c_ptr) function c_last_error() bind(c, name='semtune_last_error')
      import
    end function c_last_error
    integer(c_int) function c_options_create(options) bind(c, name='semtune_options_create')
      import
      type(c_ptr), intent(inout) :: options
    end function c_options_create
    subroutine c_options_destroy(options) bind(c, name='semtune_options_destroy')
      import
      type(c_ptr), value :: options
    end subroutine c_options_destroy
    integer(c_int) function c_options_set(options, name, value) bind(c, name='semtune_options_set')
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*), value(*)
    end function c_options_set
    integer(c_int) function c_options_set_basis(options, lx, d, weights, nodes) &
        bind(c, name='semtune_options_set_basis')
      import
      type(c_ptr), value :: options, nodes
      integer(c_int), value :: lx
      real(c_double), intent(in) :: d(*), weights(*)
    end function c_options_set_basis
    integer(c_int) function c_options_set_interpolation(options, lx, lxd, matrix) &
        bind(c, name='semtune_options_set_interpolation')
      import
      type(c_ptr), value :: options
      integer(c_int), value :: lx, lxd
      real(c_double), intent(in) :: matrix(*)
    end function c_options_set_interpolation
    integer(c_int) function c_get_basis(name, lx, d, weights, nodes) &
        bind(c, name='semtune_get_basis')
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: lx
      real(c_double), intent(inout) :: d(*), weights(*), nodes(*)
    end function c_get_basis
    integer(c_int) function c_numbering_create(lx, elements, ids, numbering) &
        bind(c, name='semtune_numbering_create')
      import
      integer(c_int), value :: lx
      integer(c_int64_t), value :: elements
      integer(c_int64_t), intent(in) :: ids(*)
      type(c_ptr), intent(inout) :: numbering
    end function c_numbering_create
    integer(c_int) function c_numbering_create_with(lx, elements, ids, zero, numbering) &
        bind(c, name='semtune_numbering_create_with')
      import
      integer(c_int), value :: lx, zero
      integer(c_int64_t), value :: elements
      integer(c_int64_t), intent(in) :: ids(*)
      type(c_ptr), intent(inout) :: numbering
    end function c_numbering_create_with
    integer(c_int) function c_operator_add_constants(op, name, example, bytes) &
        bind(c, name='semtune_operator_add_constants')
      import
      type(c_ptr), value :: op, example
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: bytes
    end function c_operator_add_constants
    integer(c_int) function c_operator_set_components(op, array, components) &
        bind(c, name='semtune_operator_set_components')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: array(*)
      integer(c_int), value :: components
    end function c_operator_set_components
    integer(c_int) function c_operator_set_layout(op, array, layout) &
        bind(c, name='semtune_operator_set_layout')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: array(*), layout(*)
    end function c_operator_set_layout
    integer(c_int) function c_operator_set_strides(op, array, point, component, element) &
        bind(c, name='semtune_operator_set_strides')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: array(*)
      integer(c_int64_t), value :: point, component, element
    end function c_operator_set_strides
    integer(c_int) function c_operator_set_stored(op, array, type) &
        bind(c, name='semtune_operator_set_stored')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: array(*), type(*)
    end function c_operator_set_stored
    integer(c_int) function c_operator_set_lx(op, array, lx) &
        bind(c, name='semtune_operator_set_lx')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: array(*)
      integer(c_int), value :: lx
    end function c_operator_set_lx
    integer(c_int) function c_operator_set_numbering(op, array, numbering) &
        bind(c, name='semtune_operator_set_numbering')
      import
      type(c_ptr), value :: op, numbering
      character(kind=c_char), intent(in) :: array(*)
    end function c_operator_set_numbering
    integer(c_int) function c_operator_set_sample(op, array, values, length) &
        bind(c, name='semtune_operator_set_sample')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: array(*)
      real(c_double), intent(in) :: values(*)
      integer(c_int64_t), value :: length
    end function c_operator_set_sample
    integer(c_int) function c_operator_set_gathered_sample(op, array, values, length) &
        bind(c, name='semtune_operator_set_gathered_sample')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: array(*)
      real(c_double), intent(in) :: values(*)
      integer(c_int64_t), value :: length
    end function c_operator_set_gathered_sample
    integer(c_int) function c_numbering_from_ids(lx, dim, elements, ids, zero, numbering) &
        bind(c, name='semtune_numbering_from_ids')
      import
      integer(c_int), value :: lx, dim, zero
      integer(c_int64_t), value :: elements
      integer(c_int64_t), intent(in) :: ids(*)
      type(c_ptr), intent(inout) :: numbering
    end function c_numbering_from_ids
    integer(c_int) function c_numbering_from_nodes(lx, dim, elements, given, nodes, numbering) &
        bind(c, name='semtune_numbering_from_nodes')
      import
      integer(c_int), value :: lx, dim
      integer(c_int64_t), value :: elements, nodes
      integer(c_int64_t), intent(in) :: given(*)
      type(c_ptr), intent(inout) :: numbering
    end function c_numbering_from_nodes
    integer(c_int) function c_numbering_from_nodes32(lx, dim, elements, given, nodes, numbering) &
        bind(c, name='semtune_numbering_from_nodes32')
      import
      integer(c_int), value :: lx, dim
      integer(c_int64_t), value :: elements, nodes
      integer(c_int32_t), intent(in) :: given(*)
      type(c_ptr), intent(inout) :: numbering
    end function c_numbering_from_nodes32
    integer(c_int) function c_numbering_from_vertices(lx, dim, elements, vertices, order, labels, &
        numbering) bind(c, name='semtune_numbering_from_vertices')
      import
      integer(c_int), value :: lx, dim
      integer(c_int64_t), value :: elements
      integer(c_int64_t), intent(in) :: vertices(*)
      character(kind=c_char), intent(in) :: order(*)
      type(c_ptr), value :: labels
      type(c_ptr), intent(inout) :: numbering
    end function c_numbering_from_vertices
    integer(c_int) function c_numbering_get_size(numbering, lx, dim, elements) &
        bind(c, name='semtune_numbering_get_size')
      import
      type(c_ptr), value :: numbering
      integer(c_int), intent(inout) :: lx, dim
      integer(c_int64_t), intent(inout) :: elements
    end function c_numbering_get_size
    integer(c_int) function c_numbering_boundary_faces(numbering, faces, room, count) &
        bind(c, name='semtune_numbering_boundary_faces')
      import
      type(c_ptr), value :: numbering, faces
      integer(c_int64_t), value :: room
      integer(c_int64_t), intent(inout) :: count
    end function c_numbering_boundary_faces
    integer(c_int) function c_numbering_of_faces(numbering, count, faces, of_faces) &
        bind(c, name='semtune_numbering_of_faces')
      import
      type(c_ptr), value :: numbering
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(in) :: faces(*)
      type(c_ptr), intent(inout) :: of_faces
    end function c_numbering_of_faces
    integer(c_int) function c_numbering_with_other_ranks(numbering, count, nodes, face_count, &
        faces, part) bind(c, name='semtune_numbering_with_other_ranks')
      import
      type(c_ptr), value :: numbering
      integer(c_int64_t), value :: count, face_count
      integer(c_int64_t), intent(in) :: nodes(*), faces(*)
      type(c_ptr), intent(inout) :: part
    end function c_numbering_with_other_ranks
    subroutine c_numbering_destroy(numbering) bind(c, name='semtune_numbering_destroy')
      import
      type(c_ptr), value :: numbering
    end subroutine c_numbering_destroy
    integer(c_int64_t) function c_numbering_nodes(numbering) bind(c, name='semtune_numbering_nodes')
      import
      type(c_ptr), value :: numbering
    end function c_numbering_nodes
    integer(c_int) function c_numbering_get_nodes(numbering, node_of_point) &
        bind(c, name='semtune_numbering_get_nodes')
      import
      type(c_ptr), value :: numbering
      integer(c_int64_t), intent(inout) :: node_of_point(*)
    end function c_numbering_get_nodes
    integer(c_int) function c_options_set_numbering(options, numbering) &
        bind(c, name='semtune_options_set_numbering')
      import
      type(c_ptr), value :: options, numbering
    end function c_options_set_numbering
    integer(c_int) function c_options_set_shared_nodes(options, length, ids) &
        bind(c, name='semtune_options_set_shared_nodes')
      import
      type(c_ptr), value :: options
      integer(c_int64_t), value :: length
      integer(c_int64_t), intent(in) :: ids(*)
    end function c_options_set_shared_nodes
    integer(c_int) function c_tune_or_load(lx, options, plan) bind(c, name='semtune_tune_or_load')
      import
      integer(c_int), value :: lx
      type(c_ptr), value :: options
      type(c_ptr), intent(inout) :: plan
    end function c_tune_or_load
    subroutine c_plan_destroy(plan) bind(c, name='semtune_plan_destroy')
      import
      type(c_ptr), value :: plan
    end subroutine c_plan_destroy
    integer(c_int) function c_apply(plan, elements, outputs, n_outputs, inputs, n_inputs, stream) &
        bind(c, name='semtune_apply')
      import
      type(c_ptr), value :: plan, stream
      integer(c_int64_t), value :: elements
      type(c_ptr), intent(in) :: outputs(*), inputs(*)
      integer(c_int), value :: n_outputs, n_inputs
    end function c_apply
    integer(c_int) function c_apply_sized(plan, elements, outputs, output_bytes, n_outputs, &
        inputs, input_bytes, n_inputs, stream) bind(c, name='semtune_apply_sized')
      import
      type(c_ptr), value :: plan, stream
      integer(c_int64_t), value :: elements
      type(c_ptr), intent(in) :: outputs(*), inputs(*)
      integer(c_size_t), intent(in) :: output_bytes(*), input_bytes(*)
      integer(c_int), value :: n_outputs, n_inputs
    end function c_apply_sized
    pure type(c_ptr) function c_plan_json(plan) bind(c, name='semtune_plan_json')
      import
      type(c_ptr), value :: plan
    end function c_plan_json
    pure type(c_ptr) function c_plan_backend(plan) bind(c, name='semtune_plan_backend')
      import
      type(c_ptr), value :: plan
    end function c_plan_backend
    pure type(c_ptr) function c_plan_strategy(plan) bind(c, name='semtune_plan_strategy')
      import
      type(c_ptr), value :: plan
    end function c_plan_strategy
    integer(c_size_t) function c_plan_workspace_bytes(plan) &
        bind(c, name='semtune_plan_workspace_bytes')
      import
      type(c_ptr), value :: plan
    end function c_plan_workspace_bytes
    integer(c_int) function c_allocate(plan, bytes, memory) bind(c, name='semtune_allocate')
      import
      type(c_ptr), value :: plan
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(inout) :: memory
    end function c_allocate
    integer(c_int) function c_free(plan, memory) bind(c, name='semtune_free')
      import
      type(c_ptr), value :: plan, memory
    end function c_free
    integer(c_int) function c_copy_to_device(plan, to, from, bytes) &
        bind(c, name='semtune_copy_to_device')
      import
      type(c_ptr), value :: plan, to, from
      integer(c_size_t), value :: bytes
    end function c_copy_to_device
    integer(c_int) function c_copy_to_host(plan, to, from, bytes) &
        bind(c, name='semtune_copy_to_host')
      import
      type(c_ptr), value :: plan, to, from
      integer(c_size_t), value :: bytes
    end function c_copy_to_host
    integer(c_int) function c_synchronize(plan, stream) bind(c, name='semtune_synchronize')
      import
      type(c_ptr), value :: plan, stream
    end function c_synchronize
    subroutine c_set_last_error(message) bind(c, name='semtune_set_last_error')
      import
      character(kind=c_char), intent(in) :: message(*)
    end subroutine c_set_last_error
    integer(c_int) function c_options_assign(options, from) bind(c, name='semtune_options_assign')
      import
      type(c_ptr), value :: options, from
    end function c_options_assign
    integer(c_int) function c_operator_create(name, source, flags, op) &
        bind(c, name='semtune_operator_create')
      import
      character(kind=c_char), intent(in) :: name(*), source(*)
      integer(c_int), value :: flags
      type(c_ptr), intent(inout) :: op
    end function c_operator_create
    integer(c_int) function c_operator_copy(from, op) bind(c, name='semtune_operator_copy')
      import
      type(c_ptr), value :: from
      type(c_ptr), intent(inout) :: op
    end function c_operator_copy
    subroutine c_operator_destroy(op) bind(c, name='semtune_operator_destroy')
      import
      type(c_ptr), value :: op
    end subroutine c_operator_destroy
    integer(c_int) function c_operator_add_output(op, name, terms) &
        bind(c, name='semtune_operator_add_output')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: terms
    end function c_operator_add_output
    integer(c_int) function c_operator_add_input(op, name, kind, values) &
        bind(c, name='semtune_operator_add_input')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: kind, values
    end function c_operator_add_input
    integer(c_int) function c_operator_set_range(op, input, least, most) &
        bind(c, name='semtune_operator_set_range')
      import
      type(c_ptr), value :: op
      character(kind=c_char), intent(in) :: input(*)
      real(c_double), value :: least, most
    end function c_operator_set_range
    integer(c_int) function c_operator_set_tolerance(op, relative) &
        bind(c, name='semtune_operator_set_tolerance')
      import
      type(c_ptr), value :: op
      real(c_double), value :: relative
    end function c_operator_set_tolerance
    integer(c_int) function c_operator_set_reference(op, reference, user_data) &
        bind(c, name='semtune_operator_set_reference')
      import
      type(c_ptr), value :: op, user_data
      type(c_funptr), value :: reference
    end function c_operator_set_reference
    integer(c_int) function c_options_set_interrupt(options, should_stop, user_data) &
        bind(c, name='semtune_options_set_interrupt')
      import
      type(c_ptr), value :: options, user_data
      type(c_funptr), value :: should_stop
    end function c_options_set_interrupt
    integer(c_int) function c_options_set_operator(options, op) &
        bind(c, name='semtune_options_set_operator')
      import
      type(c_ptr), value :: options, op
    end function c_options_set_operator
    pure type(c_ptr) function c_plan_precision(plan) bind(c, name='semtune_plan_precision')
      import
      type(c_ptr), value :: plan
    end function c_plan_precision
    pure type(c_ptr) function c_plan_output_type(plan, n) bind(c, name='semtune_plan_output_type')
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: n
    end function c_plan_output_type
    pure type(c_ptr) function c_plan_input_type(plan, n) bind(c, name='semtune_plan_input_type')
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: n
    end function c_plan_input_type
    integer(c_int) function c_plan_export(plan, bytes, length) bind(c, name='semtune_plan_export')
      import
      type(c_ptr), value :: plan
      type(c_ptr), intent(inout) :: bytes
      integer(c_size_t), intent(inout) :: length
    end function c_plan_export
    integer(c_int) function c_plan_import(bytes, length, options, plan) &
        bind(c, name='semtune_plan_import')
      import
      character(kind=c_char), intent(in) :: bytes(*)
      integer(c_size_t), value :: length
      type(c_ptr), value :: options
      type(c_ptr), intent(inout) :: plan
    end function c_plan_import
    integer(c_int) function c_describe_request(lx, options, request) &
        bind(c, name='semtune_describe_request')
      import
      integer(c_int), value :: lx
      type(c_ptr), value :: options
      type(semtune_request), intent(inout) :: request
    end function c_describe_request
    subroutine c_set_log_callback(callback, user_data) bind(c, name='semtune_set_log_callback')
      import
      type(c_funptr), value :: callback
      type(c_ptr), value :: user_data
    end subroutine c_set_log_callback
    integer(c_int) function c_log(options, level, message) bind(c, name='semtune_log')
      import
      type(c_ptr), value :: options
      integer(c_int), value :: level
      character(kind=c_char), intent(in) :: message(*)
    end function c_log
    integer(c_int) function c_options_get(options, name, value, room, length) &
        bind(c, name='semtune_options_get')
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(inout) :: value(*)
      integer(c_size_t), value :: room
      integer(c_size_t), intent(inout) :: length
    end function c_options_get
    integer(c_int) function c_get_interpolation(from, lx, to, lxd, matrix) &
        bind(c, name='semtune_get_interpolation')
      import
      character(kind=c_char), intent(in) :: from(*), to(*)
      integer(c_int), value :: lx, lxd
      real(c_double), intent(inout) :: matrix(*)
    end function c_get_interpolation
    integer(c_int) function c_device_open(options, device) bind(c, name='semtune_device_open')
      import
      type(c_ptr), value :: options
      type(c_ptr), intent(inout) :: device
    end function c_device_open
    subroutine c_device_destroy(device) bind(c, name='semtune_device_destroy')
      import
      type(c_ptr), value :: device
    end subroutine c_device_destroy
    pure type(c_ptr) function c_device_backend(device) bind(c, name='semtune_device_backend')
      import
      type(c_ptr), value :: device
    end function c_device_backend
    integer(c_int) function c_device_wave_size(device) bind(c, name='semtune_device_wave_size')
      import
      type(c_ptr), value :: device
    end function c_device_wave_size
    integer(c_int) function c_device_allocate(device, bytes, place, memory) &
        bind(c, name='semtune_device_allocate')
      import
      type(c_ptr), value :: device
      integer(c_size_t), value :: bytes
      integer(c_int), value :: place
      type(c_ptr), intent(inout) :: memory
    end function c_device_allocate
    integer(c_int) function c_device_free(device, memory) bind(c, name='semtune_device_free')
      import
      type(c_ptr), value :: device, memory
    end function c_device_free
    integer(c_int) function c_device_copy(device, to, from, bytes, direction, stream) &
        bind(c, name='semtune_device_copy')
      import
      type(c_ptr), value :: device, to, from, stream
      integer(c_size_t), value :: bytes
      integer(c_int), value :: direction
    end function c_device_copy
    integer(c_int) function c_device_fill(device, memory, byte, bytes, stream) &
        bind(c, name='semtune_device_fill')
      import
      type(c_ptr), value :: device, memory, stream
      integer(c_int), value :: byte
      integer(c_size_t), value :: bytes
    end function c_device_fill
    integer(c_int) function c_device_synchronize(device, stream) &
        bind(c, name='semtune_device_synchronize')
      import
      type(c_ptr), value :: device, stream
    end function c_device_synchronize
    integer(c_int64_t) function c_device_allocation_id(device, memory) &
        bind(c, name='semtune_device_allocation_id')
      import
      type(c_ptr), value :: device, memory
    end function c_device_allocation_id
  end interface

contains

  ! The functions that return a string state its length with this. gfortran would keep a deferred
  ! length in a static variable, which threads share.
  pure integer function length_of(pointer) result(length)
    type(c_ptr), intent(in) :: pointer
    length = 0
    if (c_associated(pointer)) length = int(c_strlen(pointer))
  end function length_of

  subroutine copy_from_c(pointer, text)
    type(c_ptr), intent(in) :: pointer
    character(*), intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: n
    text = ''
    if (.not. c_associated(pointer)) return
    call c_f_pointer(pointer, letters, [length_of(pointer)])
    do n = 1, min(len(text), size(letters))
      text(n:n) = letters(n)
    end do
  end subroutine copy_from_c

  integer function refusal(name, extents, wanted) result(status)
    character(*), intent(in) :: name
    integer, intent(in) :: extents(:), wanted(:)
    character(100) :: given, needed
    write (given, '(*(i0, :, ", "))') extents
    write (needed, '(*(i0, :, ", "))') wanted
    call semtune_set_last_error(name // ' has the shape (' // trim(given) // '), but needs (' // &
                                trim(needed) // ')')
    status = SEMTUNE_BAD_ARGUMENT
  end function refusal

  ! An array suits if it gives each value of the wanted shape the same place. So it may be longer in
  ! its last dimension, and may have dimensions joined. The library refuses a size that is no size.
  integer function check_shape(name, extents, wanted) result(status)
    character(*), intent(in) :: name
    integer, intent(in) :: extents(:), wanted(:)
    integer(c_int64_t) :: strides(size(wanted)), stride
    integer :: last, n
    logical :: suits
    status = SEMTUNE_SUCCESS
    if (any(wanted < 1) .or. product(real(wanted)) > 1e18) return
    last = size(wanted)
    strides = [(product(int(wanted(:n - 1), c_int64_t)), n = 1, last)]
    suits = product(int(extents, c_int64_t)) >= product(int(wanted, c_int64_t))
    if (size(extents) == last) then
      suits = suits .and. all(extents(:last - 1) == wanted(:last - 1))
    else
      do n = 2, size(extents)
        stride = product(int(extents(:n - 1), c_int64_t))
        suits = suits .and. any(strides == stride)
      end do
      ! The shape (elements, lx**3) would pass so far if there were lx or lx**2 elements.
      if (size(extents) == 2) then
        if (extents(2) == strides(last)) suits = suits .and. any(extents(1) == [1, extents(2)])
      end if
    end if
    if (.not. suits) status = refusal(name, extents, wanted)
  end function check_shape

  integer function check_basis(lx, shape_of_d, weights, nodes) result(status)
    integer, intent(in) :: lx, shape_of_d(:)
    real(c_double), intent(in) :: weights(:)
    real(c_double), intent(in), optional :: nodes(:)
    status = check_shape('d', shape_of_d, [lx, lx])
    if (status == SEMTUNE_SUCCESS) status = check_shape('weights', shape(weights), [lx])
    if (status /= SEMTUNE_SUCCESS .or. .not. present(nodes)) return
    status = check_shape('nodes', shape(nodes), [lx])
  end function check_basis

  function or_null(pointer)
    type(c_ptr), intent(in), optional :: pointer
    type(c_ptr) :: or_null
    or_null = c_null_ptr
    if (present(pointer)) or_null = pointer
  end function or_null

  function handle_of(options)
    type(semtune_options), intent(in), optional :: options
    type(c_ptr) :: handle_of
    handle_of = c_null_ptr
    if (present(options)) handle_of = options%handle
  end function handle_of

  function semtune_version() result(text)
    character(length_of(c_version())) :: text
    call copy_from_c(c_version(), text)
  end function semtune_version

  function semtune_last_error() result(text)
    character(length_of(c_last_error())) :: text
    call copy_from_c(c_last_error(), text)
  end function semtune_last_error

  subroutine semtune_set_last_error(message)
    character(*), intent(in) :: message
    call c_set_last_error(trim(message) // c_null_char)
  end subroutine semtune_set_last_error

  ! Without a callback, the messages go to standard error again.
  subroutine semtune_set_log_callback(callback, user_data)
    procedure(semtune_log_callback), optional :: callback
    type(c_ptr), intent(in), optional :: user_data
    type(c_funptr) :: address
    address = c_null_funptr
    if (present(callback)) address = c_funloc(callback)
    call c_set_log_callback(address, or_null(user_data))
  end subroutine semtune_set_log_callback

  integer function semtune_log(level, message, options) result(status)
    integer, intent(in) :: level
    character(*), intent(in) :: message
    type(semtune_options), intent(in), optional :: options
    status = c_log(handle_of(options), int(level, c_int), trim(message) // c_null_char)
  end function semtune_log

  integer function get_basis_rank_1(name, lx, d, weights, nodes) result(status)
    character(*), intent(in) :: name
    integer, intent(in) :: lx
    real(c_double), intent(inout) :: d(:), weights(:), nodes(:)
    status = check_basis(lx, shape(d), weights, nodes)
    if (status /= SEMTUNE_SUCCESS) return
    status = c_get_basis(trim(name) // c_null_char, int(lx, c_int), d, weights, nodes)
  end function get_basis_rank_1

  integer function get_basis_rank_2(name, lx, d, weights, nodes) result(status)
    character(*), intent(in) :: name
    integer, intent(in) :: lx
    real(c_double), intent(inout) :: d(:, :), weights(:), nodes(:)
    status = check_basis(lx, shape(d), weights, nodes)
    if (status /= SEMTUNE_SUCCESS) return
    status = c_get_basis(trim(name) // c_null_char, int(lx, c_int), d, weights, nodes)
  end function get_basis_rank_2

  integer function get_interpolation_rank_1(from, lx, to, lxd, matrix) result(status)
    character(*), intent(in) :: from, to
    integer, intent(in) :: lx, lxd
    real(c_double), intent(inout) :: matrix(:)
    status = check_shape('matrix', shape(matrix), [lxd, lx])
    if (status /= SEMTUNE_SUCCESS) return
    status = c_get_interpolation(trim(from) // c_null_char, int(lx, c_int), &
                                 trim(to) // c_null_char, int(lxd, c_int), matrix)
  end function get_interpolation_rank_1

  integer function get_interpolation_rank_2(from, lx, to, lxd, matrix) result(status)
    character(*), intent(in) :: from, to
    integer, intent(in) :: lx, lxd
    real(c_double), intent(inout) :: matrix(:, :)
    status = check_shape('matrix', shape(matrix), [lxd, lx])
    if (status /= SEMTUNE_SUCCESS) return
    status = c_get_interpolation(trim(from) // c_null_char, int(lx, c_int), &
                                 trim(to) // c_null_char, int(lxd, c_int), matrix)
  end function get_interpolation_rank_2

  integer function semtune_options_create(options) result(status)
    type(semtune_options), intent(inout) :: options
    status = c_options_create(options%handle)
  end function semtune_options_create

  subroutine semtune_options_destroy(options)
    type(semtune_options), intent(inout) :: options
    call c_options_destroy(options%handle)
    options%handle = c_null_ptr
  end subroutine semtune_options_destroy

  integer function semtune_options_assign(options, from) result(status)
    type(semtune_options), intent(inout) :: options
    type(semtune_options), intent(in) :: from
    status = c_options_assign(options%handle, from%handle)
  end function semtune_options_assign

  integer function semtune_options_set(options, name, value) result(status)
    type(semtune_options), intent(inout) :: options
    character(*), intent(in) :: name, value
    status = c_options_set(options%handle, trim(name) // c_null_char, trim(value) // c_null_char)
  end function semtune_options_set

  ! The value is filled up with blanks. One that does not fit is refused.
  integer function semtune_options_get(options, name, value) result(status)
    type(semtune_options), intent(in) :: options
    character(*), intent(in) :: name
    character(*), intent(inout) :: value
    character(len(value) + 1) :: text
    integer(c_size_t) :: length
    text = ''
    length = 0
    status = c_options_get(options%handle, trim(name) // c_null_char, text, &
                           len(text, kind=c_size_t), length)
    if (status == SEMTUNE_SUCCESS) value = text(:length)
  end function semtune_options_get

  integer function set_basis(options, lx, shape_of_d, d, weights, nodes) result(status)
    type(semtune_options), intent(inout) :: options
    integer, intent(in) :: lx, shape_of_d(:)
    real(c_double), intent(in) :: d(*), weights(:)
    real(c_double), intent(in), optional :: nodes(:)
    real(c_double), allocatable, target :: copy(:)
    type(c_ptr) :: address
    status = check_basis(lx, shape_of_d, weights, nodes)
    if (status /= SEMTUNE_SUCCESS) return
    address = c_null_ptr
    if (present(nodes) .and. lx > 0) then
      allocate (copy(lx), source=nodes(:lx))
      address = c_loc(copy)
    end if
    status = c_options_set_basis(options%handle, int(lx, c_int), d, weights, address)
  end function set_basis

  integer function set_basis_rank_1(options, lx, d, weights, nodes) result(status)
    type(semtune_options), intent(inout) :: options
    integer, intent(in) :: lx
    real(c_double), intent(in) :: d(:), weights(:)
    real(c_double), intent(in), optional :: nodes(:)
    status = set_basis(options, lx, shape(d), d, weights, nodes)
  end function set_basis_rank_1

  integer function set_basis_rank_2(options, lx, d, weights, nodes) result(status)
    type(semtune_options), intent(inout) :: options
    integer, intent(in) :: lx
    real(c_double), intent(in) :: d(:, :), weights(:)
    real(c_double), intent(in), optional :: nodes(:)
    status = set_basis(options, lx, shape(d), d, weights, nodes)
  end function set_basis_rank_2

  integer function set_interpolation_rank_1(options, lx, lxd, matrix) result(status)
    type(semtune_options), intent(inout) :: options
    integer, intent(in) :: lx, lxd
    real(c_double), intent(in) :: matrix(:)
    status = check_shape('matrix', shape(matrix), [lxd, lx])
    if (status /= SEMTUNE_SUCCESS) return
    status = c_options_set_interpolation(options%handle, int(lx, c_int), int(lxd, c_int), matrix)
  end function set_interpolation_rank_1

  integer function set_interpolation_rank_2(options, lx, lxd, matrix) result(status)
    type(semtune_options), intent(inout) :: options
    integer, intent(in) :: lx, lxd
    real(c_double), intent(in) :: matrix(:, :)
    status = check_shape('matrix', shape(matrix), [lxd, lx])
    if (status /= SEMTUNE_SUCCESS) return
    status = c_options_set_interpolation(options%handle, int(lx, c_int), int(lxd, c_int), matrix)
  end function set_interpolation_rank_2

  integer function semtune_operator_create(name, source, flags, op) result(status)
    character(*), intent(in) :: name, source
    integer, intent(in) :: flags
    type(semtune_operator), intent(inout) :: op
    status = c_operator_create(trim(name) // c_null_char, trim(source) // c_null_char, &
                               int(flags, c_int), op%handle)
  end function semtune_operator_create

  integer function semtune_operator_copy(from, op) result(status)
    type(semtune_operator), intent(in) :: from
    type(semtune_operator), intent(inout) :: op
    status = c_operator_copy(from%handle, op%handle)
  end function semtune_operator_copy

  subroutine semtune_operator_destroy(op)
    type(semtune_operator), intent(inout) :: op
    call c_operator_destroy(op%handle)
    op%handle = c_null_ptr
  end subroutine semtune_operator_destroy

  integer function semtune_operator_add_output(op, name, terms) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: name
    integer, intent(in) :: terms
    status = c_operator_add_output(op%handle, trim(name) // c_null_char, int(terms, c_int))
  end function semtune_operator_add_output

  ! `values` is 1 unless it is given.
  integer function semtune_operator_add_input(op, name, kind, values) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: name
    integer, intent(in) :: kind
    integer, intent(in), optional :: values
    integer(c_int) :: given
    given = 1
    if (present(values)) given = int(values, c_int)
    status = c_operator_add_input(op%handle, trim(name) // c_null_char, int(kind, c_int), given)
  end function semtune_operator_add_input

  ! Give c_loc and c_sizeof of a variable whose type has bind(c).
  integer function semtune_operator_add_constants(op, array, example, bytes) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    type(c_ptr), intent(in) :: example
    integer(c_size_t), intent(in) :: bytes
    status = c_operator_add_constants(op%handle, trim(array) // c_null_char, &
                                      example, bytes)
  end function semtune_operator_add_constants

  integer function semtune_operator_set_components(op, array, components) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    integer, intent(in) :: components
    status = c_operator_set_components(op%handle, trim(array) // c_null_char, &
                                       int(components, c_int))
  end function semtune_operator_set_components

  integer function semtune_operator_set_layout(op, array, layout) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    character(*), intent(in) :: layout
    status = c_operator_set_layout(op%handle, trim(array) // c_null_char, &
                                   trim(layout) // c_null_char)
  end function semtune_operator_set_layout

  integer function semtune_operator_set_strides(op, array, point, component, element) &
      result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    integer(c_int64_t), intent(in) :: point, component, element
    status = c_operator_set_strides(op%handle, trim(array) // c_null_char, &
                                    point, component, element)
  end function semtune_operator_set_strides

  integer function semtune_operator_set_stored(op, array, type) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    character(*), intent(in) :: type
    status = c_operator_set_stored(op%handle, trim(array) // c_null_char, &
                                   trim(type) // c_null_char)
  end function semtune_operator_set_stored

  integer function semtune_operator_set_lx(op, array, lx) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    integer, intent(in) :: lx
    status = c_operator_set_lx(op%handle, trim(array) // c_null_char, &
                               int(lx, c_int))
  end function semtune_operator_set_lx

  integer function semtune_operator_set_numbering(op, array, numbering) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    type(semtune_numbering), intent(in) :: numbering
    status = c_operator_set_numbering(op%handle, trim(array) // c_null_char, &
                                      numbering%handle)
  end function semtune_operator_set_numbering

  integer function semtune_operator_set_sample(op, array, values) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    real(c_double), intent(in) :: values(:)
    status = c_operator_set_sample(op%handle, trim(array) // c_null_char, &
                                   values, size(values, kind=c_int64_t))
  end function semtune_operator_set_sample

  integer function semtune_operator_set_gathered_sample(op, array, values) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: array
    real(c_double), intent(in) :: values(:)
    status = c_operator_set_gathered_sample(op%handle, trim(array) // c_null_char, &
                                   values, size(values, kind=c_int64_t))
  end function semtune_operator_set_gathered_sample

  integer function semtune_operator_set_range(op, input, least, most) result(status)
    type(semtune_operator), intent(inout) :: op
    character(*), intent(in) :: input
    real(c_double), intent(in) :: least, most
    status = c_operator_set_range(op%handle, trim(input) // c_null_char, least, most)
  end function semtune_operator_set_range

  integer function semtune_operator_set_tolerance(op, relative) result(status)
    type(semtune_operator), intent(inout) :: op
    real(c_double), intent(in) :: relative
    status = c_operator_set_tolerance(op%handle, relative)
  end function semtune_operator_set_tolerance

  integer function semtune_operator_set_reference(op, reference, user_data) result(status)
    type(semtune_operator), intent(inout) :: op
    procedure(semtune_reference) :: reference
    type(c_ptr), intent(in), optional :: user_data
    status = c_operator_set_reference(op%handle, c_funloc(reference), or_null(user_data))
  end function semtune_operator_set_reference

  ! Without a function, the earlier one is taken away.
  integer function semtune_options_set_interrupt(options, should_stop, user_data) result(status)
    type(semtune_options), intent(inout) :: options
    procedure(semtune_interrupt), optional :: should_stop
    type(c_ptr), intent(in), optional :: user_data
    type(c_funptr) :: address
    address = c_null_funptr
    if (present(should_stop)) address = c_funloc(should_stop)
    status = c_options_set_interrupt(options%handle, address, or_null(user_data))
  end function semtune_options_set_interrupt

  integer function semtune_options_set_operator(options, op) result(status)
    type(semtune_options), intent(inout) :: options
    type(semtune_operator), intent(in) :: op
    status = c_options_set_operator(options%handle, op%handle)
  end function semtune_options_set_operator

  integer function read_count(name, given, count) result(status)
    character(*), intent(in) :: name
    class(*), intent(in) :: given
    integer(c_int64_t), intent(out) :: count
    status = SEMTUNE_SUCCESS
    count = 0
    select type (given)
    type is (integer(c_int32_t))
      count = given
    type is (integer(c_int64_t))
      count = given
    class default
      call semtune_set_last_error(name // ' must be an integer of 32 or 64 bits')
      status = SEMTUNE_BAD_ARGUMENT
    end select
  end function read_count

  integer(c_int) function dim_or_3(dim)
    integer, intent(in), optional :: dim
    dim_or_3 = 3
    if (present(dim)) dim_or_3 = int(dim, c_int)
  end function dim_or_3

  ! Reads the element count, and checks that an array has a value for each point of those elements.
  ! Without `lx`, it has one for each of their vertices.
  integer function semtune_check_mesh_array(name, extents, elements, count, dim, lx) result(status)
    character(*), intent(in) :: name
    integer, intent(in) :: extents(:)
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(out) :: count
    integer, intent(in), optional :: dim, lx
    integer :: last
    status = read_count('elements', elements, count)
    ! The library refuses any other dim.
    if (status /= SEMTUNE_SUCCESS .or. all(dim_or_3(dim) /= [1, 2, 3])) return
    last = int(min(max(count, 0_c_int64_t), int(huge(0), c_int64_t)))
    if (present(lx)) then
      status = check_shape(name, extents, [spread(lx, 1, dim_or_3(dim)), last])
    else
      status = check_shape(name, extents, [2**dim_or_3(dim), last])
    end if
  end function semtune_check_mesh_array

  integer function create_numbering(lx, elements, shape_of_ids, ids, numbering, zero, dim) &
      result(status)
    integer, intent(in) :: lx, shape_of_ids(:)
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(*)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    type(semtune_numbering) :: made
    integer(c_int64_t) :: count
    integer(c_int) :: meaning
    status = semtune_check_mesh_array('ids', shape_of_ids, elements, count, dim, lx)
    if (status /= SEMTUNE_SUCCESS) return
    meaning = SEMTUNE_ZERO_UNSTATED
    if (present(zero)) meaning = int(zero, c_int)
    if (present(dim)) then
      status = c_numbering_from_ids(int(lx, c_int), int(dim, c_int), count, ids, meaning, &
                                    made%handle)
    else if (present(zero)) then
      status = c_numbering_create_with(int(lx, c_int), count, ids, meaning, made%handle)
    else
      status = c_numbering_create(int(lx, c_int), count, ids, made%handle)
    end if
    if (status == SEMTUNE_SUCCESS) numbering = made
  end function create_numbering

  integer function from_nodes(lx, elements, extents, nodes, numbering, dim, of_32, of_64) &
      result(status)
    integer, intent(in) :: lx, extents(:)
    class(*), intent(in) :: elements, nodes
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    integer(c_int32_t), intent(in), optional :: of_32(*)
    integer(c_int64_t), intent(in), optional :: of_64(*)
    type(semtune_numbering) :: made
    integer(c_int64_t) :: count, node_count
    status = semtune_check_mesh_array('node_of_point', extents, elements, count, dim, lx)
    if (status == SEMTUNE_SUCCESS) status = read_count('nodes', nodes, node_count)
    if (status /= SEMTUNE_SUCCESS) return
    if (present(of_32)) then
      status = c_numbering_from_nodes32(int(lx, c_int), dim_or_3(dim), count, of_32, &
                                        node_count, made%handle)
    else
      status = c_numbering_from_nodes(int(lx, c_int), dim_or_3(dim), count, of_64, &
                                      node_count, made%handle)
    end if
    if (status == SEMTUNE_SUCCESS) numbering = made
  end function from_nodes

  integer function numbering_64_rank_1(lx, elements, ids, numbering, zero, dim) result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(:)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    status = create_numbering(lx, elements, shape(ids), ids, numbering, zero, dim)
  end function numbering_64_rank_1

  integer function numbering_64_rank_2(lx, elements, ids, numbering, zero, dim) result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(:, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    status = create_numbering(lx, elements, shape(ids), ids, numbering, zero, dim)
  end function numbering_64_rank_2

  integer function numbering_64_rank_3(lx, elements, ids, numbering, zero, dim) result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(:, :, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    status = create_numbering(lx, elements, shape(ids), ids, numbering, zero, dim)
  end function numbering_64_rank_3

  integer function numbering_64_rank_4(lx, elements, ids, numbering, zero, dim) result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: ids(:, :, :, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    status = create_numbering(lx, elements, shape(ids), ids, numbering, zero, dim)
  end function numbering_64_rank_4

  integer function numbering_32_rank_1(lx, elements, ids, numbering, zero, dim) result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: ids(:)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    status = create_numbering(lx, elements, shape(ids), int(ids, c_int64_t), numbering, zero, dim)
  end function numbering_32_rank_1

  integer function numbering_32_rank_2(lx, elements, ids, numbering, zero, dim) result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: ids(:, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    status = create_numbering(lx, elements, shape(ids), int(ids, c_int64_t), numbering, zero, dim)
  end function numbering_32_rank_2

  integer function numbering_32_rank_3(lx, elements, ids, numbering, zero, dim) result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: ids(:, :, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    status = create_numbering(lx, elements, shape(ids), int(ids, c_int64_t), numbering, zero, dim)
  end function numbering_32_rank_3

  integer function numbering_32_rank_4(lx, elements, ids, numbering, zero, dim) result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: ids(:, :, :, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: zero, dim
    status = create_numbering(lx, elements, shape(ids), int(ids, c_int64_t), numbering, zero, dim)
  end function numbering_32_rank_4

  integer function nodes_64_rank_1(lx, elements, node_of_point, nodes, numbering, dim) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements, nodes
    integer(c_int64_t), intent(in) :: node_of_point(:)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                        of_64=node_of_point)
  end function nodes_64_rank_1

  integer function nodes_64_rank_2(lx, elements, node_of_point, nodes, numbering, dim) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements, nodes
    integer(c_int64_t), intent(in) :: node_of_point(:, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                        of_64=node_of_point)
  end function nodes_64_rank_2

  integer function nodes_64_rank_3(lx, elements, node_of_point, nodes, numbering, dim) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements, nodes
    integer(c_int64_t), intent(in) :: node_of_point(:, :, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                        of_64=node_of_point)
  end function nodes_64_rank_3

  integer function nodes_64_rank_4(lx, elements, node_of_point, nodes, numbering, dim) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements, nodes
    integer(c_int64_t), intent(in) :: node_of_point(:, :, :, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                        of_64=node_of_point)
  end function nodes_64_rank_4

  integer function nodes_32_rank_1(lx, elements, node_of_point, nodes, numbering, dim) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements, nodes
    integer(c_int32_t), intent(in) :: node_of_point(:)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                        of_32=node_of_point)
  end function nodes_32_rank_1

  integer function nodes_32_rank_2(lx, elements, node_of_point, nodes, numbering, dim) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements, nodes
    integer(c_int32_t), intent(in) :: node_of_point(:, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                        of_32=node_of_point)
  end function nodes_32_rank_2

  integer function nodes_32_rank_3(lx, elements, node_of_point, nodes, numbering, dim) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements, nodes
    integer(c_int32_t), intent(in) :: node_of_point(:, :, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                        of_32=node_of_point)
  end function nodes_32_rank_3

  integer function nodes_32_rank_4(lx, elements, node_of_point, nodes, numbering, dim) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements, nodes
    integer(c_int32_t), intent(in) :: node_of_point(:, :, :, :)
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    status = from_nodes(lx, elements, shape(node_of_point), nodes, numbering, dim, &
                        of_32=node_of_point)
  end function nodes_32_rank_4

  integer function from_vertices(lx, elements, extents, vertices, order, numbering, dim, labels) &
      result(status)
    integer, intent(in) :: lx, extents(:)
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: vertices(*)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    class(*), intent(in), optional :: labels(:)
    type(semtune_numbering) :: made
    integer(c_int64_t) :: count, n
    integer(c_int64_t), allocatable, target :: wide(:)
    type(c_ptr) :: address
    status = semtune_check_mesh_array('vertices', extents, elements, count, dim)
    address = c_null_ptr
    if (status == SEMTUNE_SUCCESS .and. present(labels) .and. count > 0) then
      if (size(labels) < count) status = refusal('labels', [size(labels)], [int(count)])
      allocate (wide(size(labels)))
      do n = 1, size(labels)
        if (status == SEMTUNE_SUCCESS) status = read_count('each label', labels(n), wide(n))
      end do
      if (status == SEMTUNE_SUCCESS) address = c_loc(wide)
    end if
    if (status /= SEMTUNE_SUCCESS) return
    status = c_numbering_from_vertices(int(lx, c_int), dim_or_3(dim), count, vertices, &
                                       trim(order) // c_null_char, address, made%handle)
    if (status == SEMTUNE_SUCCESS) numbering = made
  end function from_vertices

  integer function vertices_64_rank_1(lx, elements, vertices, order, numbering, dim, labels) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: vertices(:)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    class(*), intent(in), optional :: labels(:)
    status = from_vertices(lx, elements, shape(vertices), vertices, order, numbering, dim, labels)
  end function vertices_64_rank_1

  integer function vertices_64_rank_2(lx, elements, vertices, order, numbering, dim, labels) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int64_t), intent(in) :: vertices(:, :)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    class(*), intent(in), optional :: labels(:)
    status = from_vertices(lx, elements, shape(vertices), vertices, order, numbering, dim, labels)
  end function vertices_64_rank_2

  integer function vertices_32_rank_1(lx, elements, vertices, order, numbering, dim, labels) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: vertices(:)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    class(*), intent(in), optional :: labels(:)
    status = from_vertices(lx, elements, shape(vertices), int(vertices, c_int64_t), order, &
                           numbering, dim, labels)
  end function vertices_32_rank_1

  integer function vertices_32_rank_2(lx, elements, vertices, order, numbering, dim, labels) &
      result(status)
    integer, intent(in) :: lx
    class(*), intent(in) :: elements
    integer(c_int32_t), intent(in) :: vertices(:, :)
    character(*), intent(in) :: order
    type(semtune_numbering), intent(inout) :: numbering
    integer, intent(in), optional :: dim
    class(*), intent(in), optional :: labels(:)
    status = from_vertices(lx, elements, shape(vertices), int(vertices, c_int64_t), order, &
                           numbering, dim, labels)
  end function vertices_32_rank_2

  ! A numbering has at most 2**29 points, so its element count fits 32 bits too.
  integer function semtune_numbering_get_size(numbering, lx, dim, elements) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer, intent(out), optional :: lx, dim
    class(*), intent(inout), optional :: elements
    integer(c_int) :: its_lx, its_dim
    integer(c_int64_t) :: count
    its_lx = 0
    its_dim = 0
    count = 0
    status = c_numbering_get_size(numbering%handle, its_lx, its_dim, count)
    if (present(lx)) lx = its_lx
    if (present(dim)) dim = its_dim
    if (.not. present(elements)) return
    select type (elements)
    type is (integer(c_int32_t))
      elements = int(count, c_int32_t)
    type is (integer(c_int64_t))
      elements = count
    class default
      call semtune_set_last_error('elements must be an integer of 32 or 64 bits')
      status = SEMTUNE_BAD_ARGUMENT
    end select
  end function semtune_numbering_get_size

  integer function boundary_faces_64(numbering, faces) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int64_t), allocatable, target, intent(out) :: faces(:, :)
    integer(c_int64_t) :: count
    count = 0
    status = c_numbering_boundary_faces(numbering%handle, c_null_ptr, 0_c_int64_t, count)
    allocate (faces(2, count))
    if (status /= SEMTUNE_SUCCESS .or. count == 0) return
    status = c_numbering_boundary_faces(numbering%handle, c_loc(faces), size(faces, 2, c_int64_t), &
                                        count)
  end function boundary_faces_64

  integer function boundary_faces_32(numbering, faces) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int32_t), allocatable, intent(out) :: faces(:, :)
    integer(c_int64_t), allocatable :: wide(:, :)
    status = boundary_faces_64(numbering, wide)
    faces = int(wide, c_int32_t)
  end function boundary_faces_32

  integer function check_faces(faces) result(status)
    integer(c_int64_t), intent(in) :: faces(:, :)
    status = SEMTUNE_SUCCESS
    if (size(faces, 1) /= 2) status = refusal('faces', shape(faces), [2, size(faces) / 2])
  end function check_faces

  integer function of_faces_64(numbering, faces, of_faces) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int64_t), intent(in) :: faces(:, :)
    type(semtune_numbering), intent(inout) :: of_faces
    type(semtune_numbering) :: made
    status = check_faces(faces)
    if (status /= SEMTUNE_SUCCESS) return
    status = c_numbering_of_faces(numbering%handle, size(faces, 2, c_int64_t), faces, made%handle)
    if (status == SEMTUNE_SUCCESS) of_faces = made
  end function of_faces_64

  integer function of_faces_32(numbering, faces, of_faces) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int32_t), intent(in) :: faces(:, :)
    type(semtune_numbering), intent(inout) :: of_faces
    status = of_faces_64(numbering, int(faces, c_int64_t), of_faces)
  end function of_faces_32

  integer function with_other_ranks_64(numbering, nodes, part, faces) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int64_t), intent(in) :: nodes(:)
    type(semtune_numbering), intent(inout) :: part
    integer(c_int64_t), intent(in), optional :: faces(:, :)
    type(semtune_numbering) :: made
    if (present(faces)) then
      status = check_faces(faces)
      if (status /= SEMTUNE_SUCCESS) return
      status = c_numbering_with_other_ranks(numbering%handle, size(nodes, kind=c_int64_t), nodes, &
                                            size(faces, 2, c_int64_t), faces, made%handle)
    else
      status = c_numbering_with_other_ranks(numbering%handle, size(nodes, kind=c_int64_t), nodes, &
                                            -1_c_int64_t, [0_c_int64_t], made%handle)
    end if
    if (status == SEMTUNE_SUCCESS) part = made
  end function with_other_ranks_64

  integer function with_other_ranks_32(numbering, nodes, part, faces) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int32_t), intent(in) :: nodes(:)
    type(semtune_numbering), intent(inout) :: part
    integer(c_int32_t), intent(in), optional :: faces(:, :)
    integer(c_int64_t), allocatable :: wide(:, :)
    ! An array that is not allocated goes on as an absent argument.
    if (present(faces)) allocate (wide, source=int(faces, c_int64_t))
    status = with_other_ranks_64(numbering, int(nodes, c_int64_t), part, wide)
  end function with_other_ranks_32

  subroutine semtune_numbering_destroy(numbering)
    type(semtune_numbering), intent(inout) :: numbering
    call c_numbering_destroy(numbering%handle)
    numbering = semtune_numbering()
  end subroutine semtune_numbering_destroy

  integer(c_int64_t) function semtune_numbering_nodes(numbering) result(nodes)
    type(semtune_numbering), intent(in) :: numbering
    nodes = c_numbering_nodes(numbering%handle)
  end function semtune_numbering_nodes

  integer function get_nodes(numbering, extents, node_of_point) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer, intent(in) :: extents(:)
    integer(c_int64_t), intent(inout) :: node_of_point(*)
    integer :: lx, dim, elements
    elements = 0
    status = semtune_numbering_get_size(numbering, lx, dim, elements)
    if (status /= SEMTUNE_SUCCESS) return
    status = check_shape('node_of_point', extents, [spread(lx, 1, dim), elements])
    if (status == SEMTUNE_SUCCESS) status = c_numbering_get_nodes(numbering%handle, node_of_point)
  end function get_nodes

  integer function get_nodes_rank_1(numbering, node_of_point) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int64_t), intent(inout) :: node_of_point(:)
    status = get_nodes(numbering, shape(node_of_point), node_of_point)
  end function get_nodes_rank_1

  integer function get_nodes_rank_2(numbering, node_of_point) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int64_t), intent(inout) :: node_of_point(:, :)
    status = get_nodes(numbering, shape(node_of_point), node_of_point)
  end function get_nodes_rank_2

  integer function get_nodes_rank_3(numbering, node_of_point) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int64_t), intent(inout) :: node_of_point(:, :, :)
    status = get_nodes(numbering, shape(node_of_point), node_of_point)
  end function get_nodes_rank_3

  integer function get_nodes_rank_4(numbering, node_of_point) result(status)
    type(semtune_numbering), intent(in) :: numbering
    integer(c_int64_t), intent(inout) :: node_of_point(:, :, :, :)
    status = get_nodes(numbering, shape(node_of_point), node_of_point)
  end function get_nodes_rank_4

  integer function semtune_options_set_numbering(options, numbering) result(status)
    type(semtune_options), intent(inout) :: options
    type(semtune_numbering), intent(in) :: numbering
    status = c_options_set_numbering(options%handle, numbering%handle)
  end function semtune_options_set_numbering

  integer function semtune_options_set_shared_nodes(options, ids) result(status)
    type(semtune_options), intent(inout) :: options
    integer(c_int64_t), intent(in) :: ids(:)
    status = c_options_set_shared_nodes(options%handle, size(ids, kind=c_int64_t), ids)
  end function semtune_options_set_shared_nodes

  integer function semtune_tune_or_load(lx, plan, options) result(status)
    integer, intent(in) :: lx
    type(semtune_plan), intent(inout) :: plan
    type(semtune_options), intent(in), optional :: options
    status = c_tune_or_load(int(lx, c_int), handle_of(options), plan%handle)
  end function semtune_tune_or_load

  subroutine semtune_plan_destroy(plan)
    type(semtune_plan), intent(inout) :: plan
    call c_plan_destroy(plan%handle)
    plan%handle = c_null_ptr
  end subroutine semtune_plan_destroy

  integer function apply_64(plan, elements, outputs, inputs, stream) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_int64_t), intent(in) :: elements
    type(c_ptr), intent(in) :: outputs(:), inputs(:)
    type(c_ptr), intent(in), optional :: stream
    status = c_apply(plan%handle, elements, outputs, size(outputs, kind=c_int), &
                     inputs, size(inputs, kind=c_int), or_null(stream))
  end function apply_64

  integer function apply_32(plan, elements, outputs, inputs, stream) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_int32_t), intent(in) :: elements
    type(c_ptr), intent(in) :: outputs(:), inputs(:)
    type(c_ptr), intent(in), optional :: stream
    status = apply_64(plan, int(elements, c_int64_t), outputs, inputs, stream)
  end function apply_32

  integer function apply_sized_64(plan, elements, outputs, output_bytes, inputs, input_bytes, &
                                  stream) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_int64_t), intent(in) :: elements
    type(c_ptr), intent(in) :: outputs(:), inputs(:)
    integer(c_size_t), intent(in) :: output_bytes(:), input_bytes(:)
    type(c_ptr), intent(in), optional :: stream
    if (size(output_bytes) /= size(outputs)) then
      status = refusal('output_bytes', shape(output_bytes), shape(outputs))
    else if (size(input_bytes) /= size(inputs)) then
      status = refusal('input_bytes', shape(input_bytes), shape(inputs))
    else
      status = c_apply_sized(plan%handle, elements, outputs, output_bytes, &
                             size(outputs, kind=c_int), inputs, input_bytes, &
                             size(inputs, kind=c_int), or_null(stream))
    end if
  end function apply_sized_64

  integer function apply_sized_32(plan, elements, outputs, output_bytes, inputs, input_bytes, &
                                  stream) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_int32_t), intent(in) :: elements
    type(c_ptr), intent(in) :: outputs(:), inputs(:)
    integer(c_size_t), intent(in) :: output_bytes(:), input_bytes(:)
    type(c_ptr), intent(in), optional :: stream
    status = apply_sized_64(plan, int(elements, c_int64_t), outputs, output_bytes, inputs, &
                            input_bytes, stream)
  end function apply_sized_32

  integer function semtune_kernel_create(description, kernel) result(status)
    character(*), intent(in) :: description
    type(semtune_kernel), intent(inout) :: kernel
    status = c_kernel_create(trim(description) // c_null_char, kernel%handle)
  end function semtune_kernel_create

  subroutine semtune_kernel_destroy(kernel)
    type(semtune_kernel), intent(inout) :: kernel
    call c_kernel_destroy(kernel%handle)
    kernel%handle = c_null_ptr
  end subroutine semtune_kernel_destroy

  function semtune_kernel_json(kernel) result(text)
    type(semtune_kernel), intent(in) :: kernel
    character(length_of(c_kernel_json(kernel%handle))) :: text
    call copy_from_c(c_kernel_json(kernel%handle), text)
  end function semtune_kernel_json

  integer function semtune_kernel_set_sample(kernel, argument, values, bytes) result(status)
    type(semtune_kernel), intent(inout) :: kernel
    character(*), intent(in) :: argument
    type(c_ptr), intent(in) :: values
    integer(c_size_t), intent(in) :: bytes
    status = c_kernel_set_sample(kernel%handle, trim(argument) // c_null_char, values, bytes)
  end function semtune_kernel_set_sample

  ! Without a function, the earlier one is taken away.
  integer function semtune_kernel_set_reference(kernel, reference, user_data) result(status)
    type(semtune_kernel), intent(inout) :: kernel
    procedure(semtune_kernel_reference), optional :: reference
    type(c_ptr), intent(in), optional :: user_data
    type(c_funptr) :: address
    address = c_null_funptr
    if (present(reference)) address = c_funloc(reference)
    status = c_kernel_set_reference(kernel%handle, address, or_null(user_data))
  end function semtune_kernel_set_reference

  integer function kernel_tune_or_load_64(kernel, sizes, plan, options) result(status)
    type(semtune_kernel), intent(in) :: kernel
    integer(c_int64_t), intent(in) :: sizes(:)
    type(semtune_plan), intent(inout) :: plan
    type(semtune_options), intent(in), optional :: options
    status = c_kernel_tune_or_load(kernel%handle, sizes, size(sizes, kind=c_int), &
                                   handle_of(options), plan%handle)
  end function kernel_tune_or_load_64

  integer function kernel_tune_or_load_32(kernel, sizes, plan, options) result(status)
    type(semtune_kernel), intent(in) :: kernel
    integer(c_int32_t), intent(in) :: sizes(:)
    type(semtune_plan), intent(inout) :: plan
    type(semtune_options), intent(in), optional :: options
    status = kernel_tune_or_load_64(kernel, int(sizes, c_int64_t), plan, options)
  end function kernel_tune_or_load_32

  integer function set_kernel_64(options, kernel, sizes) result(status)
    type(semtune_options), intent(inout) :: options
    type(semtune_kernel), intent(in) :: kernel
    integer(c_int64_t), intent(in) :: sizes(:)
    status = c_options_set_kernel(options%handle, kernel%handle, sizes, size(sizes, kind=c_int))
  end function set_kernel_64

  integer function set_kernel_32(options, kernel, sizes) result(status)
    type(semtune_options), intent(inout) :: options
    type(semtune_kernel), intent(in) :: kernel
    integer(c_int32_t), intent(in) :: sizes(:)
    status = set_kernel_64(options, kernel, int(sizes, c_int64_t))
  end function set_kernel_32

  integer function launch_sized_64(plan, sizes, arguments, bytes, stream) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_int64_t), intent(in) :: sizes(:)
    type(c_ptr), intent(in) :: arguments(:)
    integer(c_size_t), intent(in) :: bytes(:)
    type(c_ptr), intent(in), optional :: stream
    if (size(bytes) /= size(arguments)) then
      status = refusal('bytes', shape(bytes), shape(arguments))
    else
      status = c_launch_sized(plan%handle, sizes, size(sizes, kind=c_int), arguments, bytes, &
                              size(arguments, kind=c_int), or_null(stream))
    end if
  end function launch_sized_64

  integer function launch_sized_32(plan, sizes, arguments, bytes, stream) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_int32_t), intent(in) :: sizes(:)
    type(c_ptr), intent(in) :: arguments(:)
    integer(c_size_t), intent(in) :: bytes(:)
    type(c_ptr), intent(in), optional :: stream
    status = launch_sized_64(plan, int(sizes, c_int64_t), arguments, bytes, stream)
  end function launch_sized_32

  integer function launch_64(plan, sizes, arguments, stream) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_int64_t), intent(in) :: sizes(:)
    type(c_ptr), intent(in) :: arguments(:)
    type(c_ptr), intent(in), optional :: stream
    status = c_launch(plan%handle, sizes, size(sizes, kind=c_int), arguments, &
                      size(arguments, kind=c_int), or_null(stream))
  end function launch_64

  integer function launch_32(plan, sizes, arguments, stream) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_int32_t), intent(in) :: sizes(:)
    type(c_ptr), intent(in) :: arguments(:)
    type(c_ptr), intent(in), optional :: stream
    status = launch_64(plan, int(sizes, c_int64_t), arguments, stream)
  end function launch_32

  function semtune_plan_argument_type(plan, n) result(text)
    type(semtune_plan), intent(in) :: plan
    integer, intent(in) :: n
    character(length_of(c_plan_argument_type(plan%handle, int(n, c_int)))) :: text
    call copy_from_c(c_plan_argument_type(plan%handle, int(n, c_int)), text)
  end function semtune_plan_argument_type

  function semtune_plan_json(plan) result(text)
    type(semtune_plan), intent(in) :: plan
    character(length_of(c_plan_json(plan%handle))) :: text
    call copy_from_c(c_plan_json(plan%handle), text)
  end function semtune_plan_json

  function semtune_plan_backend(plan) result(text)
    type(semtune_plan), intent(in) :: plan
    character(length_of(c_plan_backend(plan%handle))) :: text
    call copy_from_c(c_plan_backend(plan%handle), text)
  end function semtune_plan_backend

  function semtune_plan_strategy(plan) result(text)
    type(semtune_plan), intent(in) :: plan
    character(length_of(c_plan_strategy(plan%handle))) :: text
    call copy_from_c(c_plan_strategy(plan%handle), text)
  end function semtune_plan_strategy

  function semtune_plan_precision(plan) result(text)
    type(semtune_plan), intent(in) :: plan
    character(length_of(c_plan_precision(plan%handle))) :: text
    call copy_from_c(c_plan_precision(plan%handle), text)
  end function semtune_plan_precision

  ! These two count the arrays from 0, as they do in C.
  function semtune_plan_output_type(plan, n) result(text)
    type(semtune_plan), intent(in) :: plan
    integer, intent(in) :: n
    character(length_of(c_plan_output_type(plan%handle, int(n, c_int)))) :: text
    call copy_from_c(c_plan_output_type(plan%handle, int(n, c_int)), text)
  end function semtune_plan_output_type

  function semtune_plan_input_type(plan, n) result(text)
    type(semtune_plan), intent(in) :: plan
    integer, intent(in) :: n
    character(length_of(c_plan_input_type(plan%handle, int(n, c_int)))) :: text
    call copy_from_c(c_plan_input_type(plan%handle, int(n, c_int)), text)
  end function semtune_plan_input_type

  ! The bytes are a copy, which outlives the plan.
  integer function semtune_plan_export(plan, bytes) result(status)
    type(semtune_plan), intent(in) :: plan
    character(kind=c_char), allocatable, intent(inout) :: bytes(:)
    character(kind=c_char), pointer :: original(:)
    type(c_ptr) :: address
    integer(c_size_t) :: length
    address = c_null_ptr
    length = 0
    status = c_plan_export(plan%handle, address, length)
    if (status /= SEMTUNE_SUCCESS) return
    call c_f_pointer(address, original, [length])
    bytes = original
  end function semtune_plan_export

  integer function semtune_plan_import(bytes, plan, options) result(status)
    character(kind=c_char), intent(in) :: bytes(:)
    type(semtune_plan), intent(inout) :: plan
    type(semtune_options), intent(in), optional :: options
    status = c_plan_import(bytes, size(bytes, kind=c_size_t), handle_of(options), plan%handle)
  end function semtune_plan_import

  integer function semtune_describe_request(lx, request, options) result(status)
    integer, intent(in) :: lx
    type(semtune_request), intent(inout) :: request
    type(semtune_options), intent(in), optional :: options
    status = c_describe_request(int(lx, c_int), handle_of(options), request)
  end function semtune_describe_request

  integer(c_size_t) function semtune_plan_workspace_bytes(plan) result(bytes)
    type(semtune_plan), intent(in) :: plan
    bytes = c_plan_workspace_bytes(plan%handle)
  end function semtune_plan_workspace_bytes

  integer function semtune_allocate(plan, bytes, memory) result(status)
    type(semtune_plan), intent(in) :: plan
    integer(c_size_t), intent(in) :: bytes
    type(c_ptr), intent(inout) :: memory
    status = c_allocate(plan%handle, bytes, memory)
  end function semtune_allocate

  integer function semtune_free(plan, memory) result(status)
    type(semtune_plan), intent(in) :: plan
    type(c_ptr), intent(in) :: memory
    status = c_free(plan%handle, memory)
  end function semtune_free

  integer function semtune_copy_to_device(plan, to, from, bytes) result(status)
    type(semtune_plan), intent(in) :: plan
    type(c_ptr), intent(in) :: to, from
    integer(c_size_t), intent(in) :: bytes
    status = c_copy_to_device(plan%handle, to, from, bytes)
  end function semtune_copy_to_device

  integer function semtune_copy_to_host(plan, to, from, bytes) result(status)
    type(semtune_plan), intent(in) :: plan
    type(c_ptr), intent(in) :: to, from
    integer(c_size_t), intent(in) :: bytes
    status = c_copy_to_host(plan%handle, to, from, bytes)
  end function semtune_copy_to_host

  integer function semtune_synchronize(plan, stream) result(status)
    type(semtune_plan), intent(in) :: plan
    type(c_ptr), intent(in), optional :: stream
    status = c_synchronize(plan%handle, or_null(stream))
  end function semtune_synchronize

  integer function semtune_device_open(device, options) result(status)
    type(semtune_device), intent(inout) :: device
    type(semtune_options), intent(in), optional :: options
    status = c_device_open(handle_of(options), device%handle)
  end function semtune_device_open

  subroutine semtune_device_destroy(device)
    type(semtune_device), intent(inout) :: device
    call c_device_destroy(device%handle)
    device%handle = c_null_ptr
  end subroutine semtune_device_destroy

  function semtune_device_backend(device) result(text)
    type(semtune_device), intent(in) :: device
    character(length_of(c_device_backend(device%handle))) :: text
    call copy_from_c(c_device_backend(device%handle), text)
  end function semtune_device_backend

  integer function semtune_device_wave_size(device) result(threads)
    type(semtune_device), intent(in) :: device
    threads = c_device_wave_size(device%handle)
  end function semtune_device_wave_size

  integer function semtune_device_allocate(device, bytes, place, memory) result(status)
    type(semtune_device), intent(in) :: device
    integer(c_size_t), intent(in) :: bytes
    integer, intent(in) :: place
    type(c_ptr), intent(inout) :: memory
    status = c_device_allocate(device%handle, bytes, int(place, c_int), memory)
  end function semtune_device_allocate

  integer function semtune_device_free(device, memory) result(status)
    type(semtune_device), intent(in) :: device
    type(c_ptr), intent(in) :: memory
    status = c_device_free(device%handle, memory)
  end function semtune_device_free

  integer function semtune_device_copy(device, to, from, bytes, direction, stream) result(status)
    type(semtune_device), intent(in) :: device
    type(c_ptr), intent(in) :: to, from
    integer(c_size_t), intent(in) :: bytes
    integer, intent(in) :: direction
    type(c_ptr), intent(in), optional :: stream
    status = c_device_copy(device%handle, to, from, bytes, int(direction, c_int), or_null(stream))
  end function semtune_device_copy

  integer function semtune_device_fill(device, memory, byte, bytes, stream) result(status)
    type(semtune_device), intent(in) :: device
    type(c_ptr), intent(in) :: memory
    integer, intent(in) :: byte
    integer(c_size_t), intent(in) :: bytes
    type(c_ptr), intent(in), optional :: stream
    status = c_device_fill(device%handle, memory, int(byte, c_int), bytes, or_null(stream))
  end function semtune_device_fill

  integer function semtune_device_synchronize(device, stream) result(status)
    type(semtune_device), intent(in) :: device
    type(c_ptr), intent(in), optional :: stream
    status = c_device_synchronize(device%handle, or_null(stream))
  end function semtune_device_synchronize

  integer(c_int64_t) function semtune_device_allocation_id(device, memory) result(id)
    type(semtune_device), intent(in) :: device
    type(c_ptr), intent(in) :: memory
    id = c_device_allocation_id(device%handle, memory)
  end function semtune_device_allocation_id

end module semtune
