! The Fortran form of semtune.h, which describes the calls. Functions return a status, strings are
! Fortran's own, and arrays are type(c_ptr). Module files suit one compiler only: with another,
! compile this source along with your own.
module semtune
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: semtune_version, semtune_last_error, semtune_get_basis, semtune_options_create, &
            semtune_options_destroy, semtune_options_set, semtune_options_set_basis, &
            semtune_tune_or_load, semtune_plan_destroy, semtune_apply, semtune_plan_json, &
            semtune_plan_backend, semtune_plan_strategy, semtune_plan_workspace_bytes, &
            semtune_allocate, semtune_free, semtune_copy_to_device, semtune_copy_to_host, &
            semtune_synchronize

  integer, parameter, public :: SEMTUNE_SUCCESS = 0, SEMTUNE_BAD_ARGUMENT = 1, &
    SEMTUNE_BAD_PIN = 2, SEMTUNE_CACHE_MISS = 3, SEMTUNE_NO_DEVICE = 4, SEMTUNE_NO_MEMORY = 5, &
    SEMTUNE_COMPILE_FAILED = 6, SEMTUNE_VERIFY_FAILED = 7, SEMTUNE_RUNTIME_ERROR = 8, &
    SEMTUNE_INTERNAL_ERROR = 9

  type, public :: semtune_options
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_options

  type, public :: semtune_plan
    type(c_ptr) :: handle = c_null_ptr
  end type semtune_plan

  interface semtune_apply
    module procedure apply_32, apply_64
  end interface semtune_apply

  interface
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function strlen
    type(c_ptr) function c_version() bind(c, name='semtune_version')
      import
    end function c_version
    type(c_ptr) function c_last_error() bind(c, name='semtune_last_error')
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
      type(c_ptr), value :: options
      integer(c_int), value :: lx
      real(c_double), intent(in) :: d(*), weights(*)
      real(c_double), intent(in), optional :: nodes(*)
    end function c_options_set_basis
    integer(c_int) function c_get_basis(name, lx, d, weights, nodes) &
        bind(c, name='semtune_get_basis')
      import
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: lx
      real(c_double), intent(inout) :: d(*), weights(*), nodes(*)
    end function c_get_basis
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
    type(c_ptr) function c_plan_json(plan) bind(c, name='semtune_plan_json')
      import
      type(c_ptr), value :: plan
    end function c_plan_json
    type(c_ptr) function c_plan_backend(plan) bind(c, name='semtune_plan_backend')
      import
      type(c_ptr), value :: plan
    end function c_plan_backend
    type(c_ptr) function c_plan_strategy(plan) bind(c, name='semtune_plan_strategy')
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
  end interface

contains

  function from_c(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    text = ''
    if (.not. c_associated(pointer)) return
    call c_f_pointer(pointer, letters, [strlen(pointer)])
    text = transfer(letters, repeat(' ', size(letters)))
  end function from_c

  function or_null(stream)
    type(c_ptr), intent(in), optional :: stream
    type(c_ptr) :: or_null
    or_null = c_null_ptr
    if (present(stream)) or_null = stream
  end function or_null

  function semtune_version() result(text)
    character(:), allocatable :: text
    text = from_c(c_version())
  end function semtune_version

  function semtune_last_error() result(text)
    character(:), allocatable :: text
    text = from_c(c_last_error())
  end function semtune_last_error

  integer function semtune_get_basis(name, lx, d, weights, nodes) result(status)
    character(*), intent(in) :: name
    integer, intent(in) :: lx
    real(c_double), intent(inout) :: d(lx, lx), weights(lx), nodes(lx)
    status = c_get_basis(trim(name) // c_null_char, int(lx, c_int), d, weights, nodes)
  end function semtune_get_basis

  integer function semtune_options_create(options) result(status)
    type(semtune_options), intent(inout) :: options
    status = c_options_create(options%handle)
  end function semtune_options_create

  subroutine semtune_options_destroy(options)
    type(semtune_options), intent(inout) :: options
    call c_options_destroy(options%handle)
    options%handle = c_null_ptr
  end subroutine semtune_options_destroy

  integer function semtune_options_set(options, name, value) result(status)
    type(semtune_options), intent(inout) :: options
    character(*), intent(in) :: name, value
    status = c_options_set(options%handle, trim(name) // c_null_char, trim(value) // c_null_char)
  end function semtune_options_set

  integer function semtune_options_set_basis(options, lx, d, weights, nodes) result(status)
    type(semtune_options), intent(inout) :: options
    integer, intent(in) :: lx
    real(c_double), intent(in) :: d(lx, lx), weights(lx)
    real(c_double), intent(in), optional :: nodes(lx)
    status = c_options_set_basis(options%handle, int(lx, c_int), d, weights, nodes)
  end function semtune_options_set_basis

  integer function semtune_tune_or_load(lx, plan, options) result(status)
    integer, intent(in) :: lx
    type(semtune_plan), intent(inout) :: plan
    type(semtune_options), intent(in), optional :: options
    type(semtune_options) :: given
    if (present(options)) given = options
    status = c_tune_or_load(int(lx, c_int), given%handle, plan%handle)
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

  function semtune_plan_json(plan) result(text)
    type(semtune_plan), intent(in) :: plan
    character(:), allocatable :: text
    text = from_c(c_plan_json(plan%handle))
  end function semtune_plan_json

  function semtune_plan_backend(plan) result(text)
    type(semtune_plan), intent(in) :: plan
    character(:), allocatable :: text
    text = from_c(c_plan_backend(plan%handle))
  end function semtune_plan_backend

  function semtune_plan_strategy(plan) result(text)
    type(semtune_plan), intent(in) :: plan
    character(:), allocatable :: text
    text = from_c(c_plan_strategy(plan%handle))
  end function semtune_plan_strategy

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

end module semtune
