#     cmake -S . -B /tmp/luge-examples && cmake --build /tmp/luge-examples
cmake_minimum_required(VERSION 3.18)
project(luge_examples C)

find_package(luge 0.1 REQUIRED)
find_package(LAPACK REQUIRED)

add_executable(native_c native.c)
target_link_libraries(native_c luge::luge m)

# Relinking: luge, then the program's LAPACK.
add_executable(plain_lapack plain_lapack.c)
target_link_libraries(plain_lapack luge::luge LAPACK::LAPACK)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)

  add_executable(solver solver.f90)
  target_link_libraries(solver luge::luge LAPACK::LAPACK)

  add_executable(native_fortran native.f90 ${luge_FORTRAN_SOURCE})
  target_link_libraries(native_fortran luge::luge)
endif()
