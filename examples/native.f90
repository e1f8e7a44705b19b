! The native API from Fortran: solves a system with a context of its own.
!
!     gfortran native.f90 $(pkg-config --cflags --libs luge) && ./a.out
program native
    use, intrinsic :: iso_c_binding
    use luge
    implicit none
    integer(c_int64_t), parameter :: n = 3, nrhs = 1
    real(c_double) :: a(n, n) = reshape([1, 4, 2, 2, 2, 5, 0, 2, 3], [n, n]), b(n) = [5, 14, 21]
    integer(c_int32_t) :: pivots(n)
    type(c_ptr) :: context

    context = luge_context_create()
    ! So small a system would otherwise stay on the CPU.
    if (luge_context_set(context, 'LUGE_MIN_SIZE'//c_null_char, '1'//c_null_char) /= 0) error stop 1
    if (luge_dgesv(context, n, nrhs, a, n, pivots, b, n) /= 0) error stop 2
    call luge_context_destroy(context)

    if (.not. all(abs(b - [1, 2, 3]) < 1d-13)) error stop 3
    print '(a)', 'luge_dgesv: ok'
end program
