! Describes Neko's objects to the library, and does for it what stays Neko's.
module semtune_neko_services
  use, intrinsic :: iso_c_binding
  use bc_list, only: bc_list_t
  use coefs, only: coef_t
  use comm, only: NEKO_COMM, pe_rank, pe_size
  use device, only: aux_cmd_queue, device_event_record, device_memcpy, device_stream_wait_event, device_sync, &
                    glb_cmd_event, glb_cmd_queue, DEVICE_TO_HOST, HOST_TO_DEVICE
  use facet_normal, only: facet_normal_t
  use gather_scatter, only: gs_t, GS_OP_ADD
  use gs_device, only: gs_device_t
  use mpi_f08, only: MPI_Allreduce, MPI_IN_PLACE, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_SUM
  use neko_config, only: NEKO_BCKND_HIP, NEKO_DEVICE_MPI
  use num_types, only: rp
  use utils, only: neko_error
  use semtune_neko_binding
  implicit none
  private
  public :: library_starts, keep, space_of, tables_of, address_of

  ! An address outlives the call only if it is that of a target. These take pointers, so that a
  ! compiler refuses anything else. They give null for an object with no points on this rank.
  interface address_of
    module procedure address_of_conditions, address_of_surface
  end interface

contains

  logical function library_starts()
    type(c_callbacks) :: callbacks
    logical :: has_other_ranks
    callbacks = c_callbacks(mask=c_funloc(mask), surface_flow=c_funloc(surface_flow), follow=c_funloc(follow), &
                            second_stream=aux_cmd_queue, &
                            mpi_takes_device_memory=merge(1, 0, NEKO_DEVICE_MPI))
    if (pe_size > 1) then
      callbacks%expect = c_funloc(expect)
      callbacks%send = c_funloc(send)
      callbacks%receive = c_funloc(receive)
    end if
    has_other_ranks = pe_size > 1
    if (has_other_ranks) then
      callbacks%sum_over_ranks = c_funloc(sum_over_ranks)
      callbacks%largest_over_ranks = c_funloc(largest_over_ranks)
    end if
    library_starts = semtune_neko_start(merge(1, 0, NEKO_BCKND_HIP == 1), storage_size(1.0_rp)/8, callbacks) /= 0
  end function

  subroutine keep(part, reason)
    character(*), intent(in) :: part, reason
    if (pe_rank == 0) call semtune_neko_keep(part//c_null_char, reason//c_null_char)
  end subroutine

  ! Neko puts the tables on the device at their first use, which comes while it sets a space up.
  type(c_gather_scatter) function tables_of(gs) result(tables)
    type(gs_t), pointer, intent(in) :: gs
    tables%nekos = c_loc(gs)
    select type (b => gs%bcknd)
    class is (gs_device_t)
      tables%own = c_gathering(b%local_gs_d, b%local_dof_gs_d, b%local_gs_dof_d, b%local_blk_len_d, &
                               b%local_blk_off_d, gs%nlocal, gs%nlocal_blks, gs%local_facet_offset, &
                               gs%dofmap%size())
      tables%shared = c_gathering(b%shared_gs_d, b%shared_dof_gs_d, b%shared_gs_dof_d, b%shared_blk_len_d, &
                                  b%shared_blk_off_d, gs%nshared, gs%nshared_blks, -gs%shared_facet_offset, &
                                  gs%dofmap%size())
      if (gs%nlocal == 0 .or. c_associated(b%local_gs_dof_d)) return
    end select
    call neko_error('semtune has been given a gather-scatter whose tables are not on the device')
  end function

  type(c_space) function space_of(c, gs, affine) result(space)
    type(coef_t), intent(in) :: c
    type(gs_t), pointer, intent(in) :: gs
    type(c_ptr), optional, intent(in) :: affine
    space = c_space(tables_of(gs), c%mult_d, c%h1_d, c_null_ptr, c%B_d, c%Binv_d, &
                    [c%G11_d, c%G22_d, c%G33_d, c%G12_d, c%G13_d, c%G23_d], &
                    [c%drdx_d, c%dsdx_d, c%dtdx_d, c%drdy_d, c%dsdy_d, c%dtdy_d, &
                     c%drdz_d, c%dsdz_d, c%dtdz_d], c%volume, c%Xh%lx, c%msh%nelv)
    if (c%ifh2) space%h2 = c%h2_d
    if (present(affine)) space%affine = affine
  end function

  type(c_ptr) function address_of_conditions(conditions) result(address)
    type(bc_list_t), pointer, intent(in) :: conditions
    address = c_null_ptr
    if (.not. conditions%is_empty()) address = c_loc(conditions)
  end function

  type(c_ptr) function address_of_surface(surface) result(address)
    type(facet_normal_t), pointer, intent(in) :: surface
    address = c_null_ptr
    if (surface%msk(0) > 0) address = c_loc(surface)
  end function

  subroutine expect(address) bind(c, name='')
    type(c_ptr), value :: address
    type(gs_t), pointer :: gs
    call c_f_pointer(address, gs)
    call gs%comm%nbrecv()
  end subroutine

  subroutine send(address, stream) bind(c, name='')
    type(c_ptr), value :: address, stream
    type(gs_t), pointer :: gs
    call c_f_pointer(address, gs)
    call device_event_record(gs%bcknd%gather_event, stream)
    select type (b => gs%bcknd)
    class is (gs_device_t)
      if (b%shared_on_host) call device_memcpy(gs%shared_gs, b%shared_gs_d, gs%nshared, DEVICE_TO_HOST, &
                                               sync=.true., strm=stream)
    end select
    call gs%comm%nbsend(gs%shared_gs, gs%nshared, gs%bcknd%gather_event, stream)
  end subroutine

  subroutine receive(address, stream) bind(c, name='')
    type(c_ptr), value :: address, stream
    type(gs_t), pointer :: gs
    call c_f_pointer(address, gs)
    call gs%comm%nbwait(gs%shared_gs, gs%nshared, GS_OP_ADD, stream)
    select type (b => gs%bcknd)
    class is (gs_device_t)
      if (b%shared_on_host) then
        call device_memcpy(gs%shared_gs, b%shared_gs_d, gs%nshared, HOST_TO_DEVICE, sync=.false., strm=stream)
      else
        ! The next exchange must not receive into buffers that kernels still read.
        call device_sync(stream)
      end if
    end select
  end subroutine

  ! Neko waits for this event right after each record of its own, so it is free here.
  subroutine follow(stream, other) bind(c, name='')
    type(c_ptr), value :: stream, other
    call device_event_record(glb_cmd_event, other)
    call device_stream_wait_event(stream, glb_cmd_event, 0)
  end subroutine

  subroutine mask(address, array) bind(c, name='')
    type(c_ptr), value :: address, array
    type(bc_list_t), pointer :: conditions
    call c_f_pointer(address, conditions)
    call conditions%apply_scalar_device(array)
  end subroutine

  subroutine surface_flow(address, flow, velocity) bind(c, name='')
    type(c_ptr), value :: address
    type(c_ptr) :: flow(3), velocity(3)
    type(facet_normal_t), pointer :: surface
    call c_f_pointer(address, surface)
    call surface%apply_surfvec_dev(flow(1), flow(2), flow(3), velocity(1), velocity(2), velocity(3), &
                                   strm=glb_cmd_queue)
  end subroutine

  ! With device MPI the values lie on the device, and only their address may be used here.
  subroutine sum_over_ranks(values, count) bind(c, name='')
    integer(c_int), value :: count
    real(c_double), intent(inout) :: values(count)
    call MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE_PRECISION, MPI_SUM, NEKO_COMM)
  end subroutine

  subroutine largest_over_ranks(values, count) bind(c, name='')
    integer(c_int), value :: count
    real(c_double), intent(inout) :: values(count)
    call MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE_PRECISION, MPI_MAX, NEKO_COMM)
  end subroutine
end module
