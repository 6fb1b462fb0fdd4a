! Projects a solve's right-hand sides on earlier solutions, in the arrays of Neko's own projection.
module semtune_neko_projection
  use, intrinsic :: iso_c_binding
  use ax_product, only: ax_t
  use bc_list, only: bc_list_t
  use coefs, only: coef_t
  use device_math, only: device_sub2
  use field, only: field_t
  use gather_scatter, only: gs_t, GS_OP_ADD
  use projection, only: projection_t
  use user_access_singleton, only: neko_user_access
  use semtune_neko_binding
  use semtune_neko_operators
  use semtune_neko_services
  implicit none
  private

  integer, parameter :: never = huge(1)

  ! The last three are those of the solve that is under way.
  type, public :: system_t
    type(projection_t), pointer :: nekos => null()
    real(c_double), allocatable :: factor(:, :)
    type(field_t), pointer :: x => null()
    type(c_ptr) :: f
    type(bc_list_t), pointer :: conditions => null()
  end type

  type, public :: fused_projection
    type(system_t), allocatable :: systems(:)
    ! Neko's projection of the velocity has a step of its own at which it starts.
    integer, pointer :: common_hold => null()
    ! It starts so many steps after the first, and after Neko has last chosen a length of the step.
    integer :: hold = never, steps_since_choice = never
    logical :: is_active = .false., is_listening = .false., has_differed = .false.
    integer :: count_of_first, room
  contains
    procedure :: take_over, listen, before_solve, after_solve
  end type

  type(fused_projection), public, target :: for_pressure, for_velocity

contains

  ! Neko's own is told never to start, and otherwise stays as it is.
  subroutine take_over(this, systems, common_hold)
    class(fused_projection), intent(out) :: this
    type(system_t), intent(in) :: systems(:)
    integer, pointer, intent(in) :: common_hold
    integer :: k
    this%systems = systems
    this%common_hold => common_hold
    associate (first => this%systems(1)%nekos)
      if (first%L < 1) return
      if (first%L > longest_list) then
        call keep('a projection', 'it has room for over 64 solutions')
        return
      end if
      this%hold = first%activ_step
      do k = 1, size(this%systems)
        allocate (this%systems(k)%factor(first%L, first%L), source=0.0_c_double)
      end do
    end associate
    call let_neko_start(this, never)
  end subroutine

  subroutine let_neko_start(this, step)
    type(fused_projection), intent(inout) :: this
    integer, intent(in) :: step
    integer :: k
    call forget_solutions(this)
    this%common_hold = step
    do k = 1, size(this%systems)
      this%systems(k)%nekos%activ_step = step
    end do
  end subroutine

  subroutine forget_solutions(this)
    type(fused_projection), intent(inout) :: this
    integer :: k
    do k = 1, size(this%systems)
      this%systems(k)%nekos%m = 0
    end do
  end subroutine

  ! Only Neko's own projection is told when the length of the step is chosen anew, even as it was. It
  ! then clears itself. So from the residual to the solve, it is made active, empty and cheap to clear.
  subroutine listen(this)
    class(fused_projection), intent(inout) :: this
    if (this%hold == never .or. this%is_listening) return
    this%is_listening = .true.
    associate (first => this%systems(1)%nekos)
      this%count_of_first = first%m
      this%room = first%L
      first%activ_step = 0
      first%L = 1
      first%m = 0
      first%proj_m = -1
    end associate
  end subroutine

  logical function has_heard_of_choice(this) result(has_heard)
    type(fused_projection), intent(inout) :: this
    has_heard = .false.
    if (.not. this%is_listening) return
    this%is_listening = .false.
    associate (first => this%systems(1)%nekos)
      has_heard = first%proj_m == 0
      first%activ_step = never
      first%L = this%room
      first%m = this%count_of_first
    end associate
  end function

  ! Stored results are those of one operator, so they do not outlast a change of it.
  subroutine follow_changes(this, known)
    type(fused_projection), intent(inout) :: this
    type(known_operator), intent(in) :: known
    if (this%steps_since_choice < never) this%steps_since_choice = this%steps_since_choice + 1
    if (has_heard_of_choice(this)) this%steps_since_choice = 0
    if (this%has_differed .or. known%uniform%is_known == 0 .or. &
        (known%has_other_coefficients .and. this%is_active)) then
      if (.not. this%has_differed) call keep('a projection', "its operator has changed, or is not the module's")
      call let_neko_start(this, this%hold)
      this%hold = never
    else if (this%steps_since_choice == 0 .or. known%has_other_time_factor) then
      call forget_solutions(this)
    end if
  end subroutine

  function described(this) result(list)
    type(fused_projection), target, intent(in) :: this
    type(c_stored_solutions) :: list(size(this%systems))
    integer :: k
    do k = 1, size(list)
      associate (system => this%systems(k), nekos => this%systems(k)%nekos)
        list(k) = c_stored_solutions(system%x%x_d, system%f, address_of(system%conditions), nekos%xbar_d, &
                               c_loc(nekos%xx_d), c_loc(nekos%bb_d), nekos%xx_d_d, nekos%bb_d_d, &
                               c_loc(system%factor), 0, nekos%m, nekos%L)
      end associate
    end do
  end function

  subroutine before_solve(this, known, name, Ax, coef, gs)
    class(fused_projection), target, intent(inout) :: this
    type(known_operator), intent(in) :: known
    character(*), intent(in) :: name
    class(ax_t), intent(in) :: Ax
    type(coef_t), intent(in) :: coef
    type(gs_t), target, intent(inout) :: gs
    type(c_stored_solutions) :: list(size(this%systems))
    integer :: k, next
    if (this%hold /= never) call follow_changes(this, known)
    this%is_active = neko_user_access%case%time%tstep > this%hold .and. this%steps_since_choice >= this%hold
    if (.not. this%is_active) return
    list = described(this)
    if (all(list%count == 0)) return
    call semtune_neko_weigh_solutions(space_of(coef, gs), size(list), list)
    next = nekos_own_and_ask_again
    do while (next == nekos_own_and_ask_again)
      next = semtune_neko_project(space_of(coef, gs), size(list), list)
      do k = 1, merge(0, size(list), next == nothing)
        call subtract_result_of_guess(this%systems(k), Ax, coef, gs)
      end do
    end do
    this%has_differed = next == nekos_own
    associate (first => this%systems(1)%nekos)
      first%proj_m = list(1)%count
      first%proj_res = real(list(1)%first_residual, kind(first%proj_res))
      call first%log_info(name, neko_user_access%case%time%tstep)
    end associate
  end subroutine

  ! The solution's array is free until the solve.
  subroutine subtract_result_of_guess(system, Ax, coef, gs)
    type(system_t), intent(inout) :: system
    class(ax_t), intent(in) :: Ax
    type(coef_t), intent(in) :: coef
    type(gs_t), intent(inout) :: gs
    associate (result => system%x)
      call Ax%compute(result%x, system%nekos%xbar, coef, coef%msh, coef%Xh)
      call gs%op(result, GS_OP_ADD)
      call system%conditions%apply_scalar_device(result%x_d)
      call device_sub2(system%f, result%x_d, result%size())
    end associate
  end subroutine

  subroutine after_solve(this, known, coef, gs)
    class(fused_projection), target, intent(inout) :: this
    type(known_operator), intent(in) :: known
    type(coef_t), intent(in) :: coef
    type(gs_t), target, intent(inout) :: gs
    type(c_stored_solutions) :: list(size(this%systems))
    integer :: k
    if (.not. this%is_active) return
    list = described(this)
    call semtune_neko_add_solutions(space_of(coef, gs, known%affine), known%uniform, size(list), list)
    do k = 1, size(list)
      this%systems(k)%nekos%m = list(k)%count
    end do
  end subroutine
end module
