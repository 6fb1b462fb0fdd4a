! The Fortran form of semtune.h, which describes the calls. Functions return a status, strings are
! Fortran's own, and arrays are type(c_ptr). Module files suit one compiler only: with another,
! compile this source along with your own. It includes the files of the folder fortran/ beside it.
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
    include 'fortran/common_c.inc'
    include 'fortran/options_c.inc'
    include 'fortran/operator_c.inc'
    include 'fortran/numbering_c.inc'
    include 'fortran/plan_c.inc'
    include 'fortran/kernel_c.inc'
    include 'fortran/device_c.inc'
  end interface

contains

  include 'fortran/common.inc'
  include 'fortran/options.inc'
  include 'fortran/operator.inc'
  include 'fortran/numbering.inc'
  include 'fortran/plan.inc'
  include 'fortran/kernel.inc'
  include 'fortran/device.inc'

end module semtune
