# Julia's inverses, solves and determinants. Julia reaches LAPACK through libblastrampoline, which
# is told to send these routines to luge.
#
#     luge run --log=stderr --min-size=20 -- julia solver.jl
using Libdl, LinearAlgebra

let luge = dlopen("libluge.so.0")
    for precision in "sdcz", routine in ("getrf", "getri", "getrs", "gesv")
        name = "$precision$(routine)_"
        BLAS.lbt_set_forward(name, dlsym(luge, "$(name)64_"), :ilp64)
    end
end

for n in (3, 50)
    x = collect(1.0:n)
    a = sin.(x .+ 2 .* x' .^ 2) + 2n * circshift(Matrix(I, n, n), (0, 1))
    for m in (a, a + im * a' / 4)
        @assert m \ (m * x) ≈ x
        @assert inv(m) * m ≈ I
        @assert det(m) ≈ prod(eigvals(m))
    end
    println("order $n: ok")
end
