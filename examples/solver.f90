! A Fortran program that solves through LAPACK, with default integers. It knows nothing of luge.
!
!     gfortran solver.f90 $(pkg-config --libs luge) -llapack
!     LUGE_LOG=stderr LUGE_MIN_SIZE=20 ./a.out
program solver
    implicit none
    call solve(3)
    call solve(50)
contains
    subroutine solve(n)
        integer, intent(in) :: n
        complex(8) :: a(n, n), factors(n, n), x(n), b(n), work(n)
        integer :: pivots(n), info, row, col

        do col = 1, n
            x(col) = cmplx(col, 1, 8)
            do row = 1, n
                a(row, col) = cmplx(sin(real(row + 2*col*col)), cos(real(row*col)), 8)
                if (col == mod(row, n) + 1) a(row, col) = a(row, col) + 3*n
            end do
        end do

        factors = a
        b = matmul(a, x)
        call zgesv(n, 1, factors, n, pivots, b, n, info)
        call check('gesv', info, b - x)

        factors = a
        b = matmul(conjg(transpose(a)), x)
        call zgetrf(n, n, factors, n, pivots, info)
        call zgetrs('Conjugate transpose', n, 1, factors, n, pivots, b, n, info)
        call check('getrs', info, b - x)

        call zgetri(n, factors, n, pivots, work, n, info)
        call check('getri', info, matmul(factors, matmul(a, x)) - x)
        print '(a, i0, a)', 'order ', n, ': ok'
    end subroutine

    subroutine check(routine, info, error)
        character(*), intent(in) :: routine
        integer, intent(in) :: info
        complex(8), intent(in) :: error(:)
        if (info == 0 .and. all(abs(error) < 1d-11)) return
        print *, routine, ', order', size(error), ': info is', info, ', error', maxval(abs(error))
        error stop
    end subroutine
end program
