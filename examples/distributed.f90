! A ScaLAPACK program that knows nothing of luge. It solves one system and checks the answer.
!
!   mpifort distributed.f90 -lscalapack-openmpi -o distributed
!   mpirun -n 16 luge run -- ./distributed 16384
!   srun -n 16 --gpus-per-node=1 luge run -- ./distributed 16384
program distributed
    implicit none
    integer, parameter :: block = 64
    integer, external :: numroc, indxl2g
    double precision, external :: pdlange
    integer :: n, rank, ranks, context, rows, cols, row, col, m_local, n_local, i, j, info
    integer :: desca(9), descb(9)
    integer(8) :: start, finish, rate
    integer, allocatable :: ipiv(:)
    double precision, allocatable :: a(:, :), b(:), x(:), lu(:, :), work(:)
    double precision :: ratio
    character(20) :: argument

    n = 4096
    call get_command_argument(1, argument)
    if (argument /= '') read (argument, *) n

    call blacs_pinfo(rank, ranks)
    rows = int(sqrt(dble(ranks)))
    do while (mod(ranks, rows) /= 0)
        rows = rows - 1
    end do
    call blacs_get(-1, 0, context)
    call blacs_gridinit(context, 'R', rows, ranks/rows)
    call blacs_gridinfo(context, rows, cols, row, col)
    m_local = max(1, numroc(n, block, row, 0, rows))
    n_local = max(1, numroc(n, block, col, 0, cols))
    call descinit(desca, n, n, block, block, 0, 0, context, m_local, info)
    call descinit(descb, n, 1, block, block, 0, 0, context, m_local, info)

    allocate (a(m_local, n_local), b(m_local), ipiv(m_local + block), work(n_local))
    do j = 1, n_local
        do i = 1, m_local
            a(i, j) = noise(indxl2g(i, block, row, 0, rows), indxl2g(j, block, col, 0, cols))
        end do
    end do
    b = 1
    lu = a
    x = b

    call blacs_barrier(context, 'All')
    call system_clock(start, rate)
    call pdgesv(n, 1, lu, 1, 1, desca, ipiv, x, 1, 1, descb, info)
    call blacs_barrier(context, 'All')
    call system_clock(finish)

    ! LAPACK's measure: |b - A x| / (n eps |A| |x|), which should be under 30.
    call pdgemv('N', n, n, -1d0, a, 1, 1, desca, x, 1, 1, descb, 1, 1d0, b, 1, 1, descb, 1)
    ratio = pdlange('1', n, 1, b, 1, 1, descb, work)/pdlange('1', n, n, a, 1, 1, desca, work)
    ratio = ratio/(n*epsilon(1d0)*pdlange('1', n, 1, x, 1, 1, descb, work))
    if (rank == 0) print '(a, i0, a, f0.3, a, es8.2)', 'n = ', n, ', seconds = ', &
        dble(finish - start)/rate, ', ratio = ', ratio
    call blacs_exit(0)
    if (info /= 0 .or. .not. ratio < 30) error stop 'the answer is wrong'
contains
    double precision function noise(i, j)
        integer, intent(in) :: i, j
        integer(8), parameter :: prime = 2147483647
        integer(8) :: x
        x = mod(48271_8*i + 1103515245_8*j, prime)
        noise = dble(mod(mod(x*x, prime)*x, prime))/prime - 0.5d0
    end function
end program
