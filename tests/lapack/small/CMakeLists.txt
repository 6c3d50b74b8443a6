find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sheaf-small-solver-tests ${sources} ../../support/main.cpp)
target_include_directories(sheaf-small-solver-tests PRIVATE ../..)
sheaf_client(sheaf-small-solver-tests -O1)
target_link_libraries(sheaf-small-solver-tests PRIVATE sheaf GTest::gtest OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
set_property(SOURCE matrix.cpp PROPERTY COMPILE_OPTIONS -O2) # The oracle.

set(tests $<TARGET_FILE:sheaf-small-solver-tests>)
# On the CPU these run once for each instruction set, and the rest with the best.
set(by_set *.AtEveryOrder*:*.OnHard*:*.Across*:*.GivesAMember*:*.ABadMember*:*.OnTall*)
# A LAPACK whose threads spin is many times slower while another test has a core.
sheaf_test(cpu.small-solvers "SHEAF_BACKEND=cpu;SHEAF_CPU_ISA=auto;OMP_WAIT_POLICY=passive" ${tests}
           --gtest_filter=-${by_set})
foreach(set avx512 avx2 sse4 neon portable)
  sheaf_test(cpu.small-solvers.${set} "SHEAF_BACKEND=cpu;SHEAF_CPU_ISA=${set}" ${tests} --gtest_filter=${by_set})
endforeach()
sheaf_test(cuda.small-solvers SHEAF_BACKEND=cuda ${tests})
sheaf_test(cuda.modest.small-solvers "SHEAF_BACKEND=cuda;SHEAF_CUDA_LIMITS=sm_86" ${tests})
foreach(backend cpu cuda)
  sheaf_test(${backend}.checked.small-solvers "SHEAF_BACKEND=${backend};SHEAF_CHECK=1" ${tests}
             --gtest_filter=*.OneByOne*:*.CanBeCaptured*)
endforeach()
