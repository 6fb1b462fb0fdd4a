module coefs
  use gather_scatter, only: gs_t
  use mesh, only: mesh_t
  use mock
  use num_types, only: rp
  use space, only: space_t
  implicit none
  private
  public :: init_coef

  type, public :: coef_t
    type(c_ptr) :: mult_d, h1_d, h2_d, B_d, Binv_d, G11_d, G22_d, G33_d, G12_d, G13_d, G23_d
    type(c_ptr) :: drdx_d, dsdx_d, dtdx_d, drdy_d, dsdy_d, dtdy_d, drdz_d, dsdz_d, dtdz_d
    real(rp) :: volume
    logical :: ifh2 = .false., cyclic = .false.
    type(space_t), pointer :: Xh => null()
    type(mesh_t), pointer :: msh => null()
    type(gs_t), pointer :: gs_h => null()
  contains
    procedure :: h2_if_used
  end type

contains

  subroutine init_coef(c, lx)
    type(coef_t), intent(inout) :: c
    integer, intent(in) :: lx
    c = coef_t(array_of(lx, 'mult'), array_of(lx, 'h1'), mock_random(elements*lx**3), array_of(lx, 'B'), &
               array_of(lx, 'Binv'), g(1), g(2), g(3), g(4), g(5), g(6), &
               m(1), m(2), m(3), m(4), m(5), m(6), m(7), m(8), m(9), real(mock_volume(lx), rp))
    allocate (c%Xh, source=space_t(lx, lx, lx))
    allocate (c%msh, source=mesh_t(elements, merge(2, 3, is_asked('two-dimensions'))))
    allocate (c%gs_h)
    call c%gs_h%init(lx)
  contains
    type(c_ptr) function g(number)
      integer, intent(in) :: number
      g = mock_array(lx, 'G'//c_null_char, number)
    end function

    type(c_ptr) function m(number)
      integer, intent(in) :: number
      m = mock_array(lx, 'M'//c_null_char, number)
    end function
  end subroutine

  type(c_ptr) function h2_if_used(c)
    class(coef_t), intent(in) :: c
    h2_if_used = c_null_ptr
    if (c%ifh2) h2_if_used = c%h2_d
  end function
end module
