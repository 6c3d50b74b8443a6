# These build as part of Sheaf, or on their own: cmake -S examples -B build -DCMAKE_PREFIX_PATH=<Sheaf's prefix>
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET Sheaf::sheaf)
  project(SheafExamples LANGUAGES CXX Fortran)
  find_package(Sheaf REQUIRED)
endif()

add_executable(sheaf-legendre legendre/sphere.f90 legendre/transform.F90 legendre/main.f90)
target_link_libraries(sheaf-legendre PRIVATE Sheaf::hicblas)
install(TARGETS sheaf-legendre DESTINATION bin)

foreach(name batched_gemm batched_asum sparse_product)
  add_executable(${name}_fortran fortran/${name}.f90)
  target_link_libraries(${name}_fortran PRIVATE Sheaf::hipfort)
  add_executable(${name}_cpp cpp/${name}.cpp)
  target_link_libraries(${name}_cpp PRIVATE Sheaf::sheaf)
endforeach()
