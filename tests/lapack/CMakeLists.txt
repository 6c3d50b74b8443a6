find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sheaf-lapack-tests ${sources} ../support/allocation_failure.cpp ../support/main.cpp ../support/moved.cpp
                                  ../support/oracle.cpp)
target_include_directories(sheaf-lapack-tests PRIVATE ..)
target_precompile_headers(sheaf-lapack-tests PRIVATE <complex> <random> <gtest/gtest.h>)
sheaf_client(sheaf-lapack-tests -O0) # The harness does their arithmetic.
target_link_libraries(sheaf-lapack-tests PRIVATE sheaf-harness GTest::gtest OpenMP::OpenMP_CXX sheaf-reference)

foreach(backend cpu cuda)
  set(environment SHEAF_BACKEND=${backend} SHEAF_CPU_ISA=auto)
  sheaf_test(${backend}.lapack "${environment}" $<TARGET_FILE:sheaf-lapack-tests>)
  sheaf_test(${backend}.checked.lapack "${environment};SHEAF_CHECK=1" $<TARGET_FILE:sheaf-lapack-tests>
             --gtest_filter=Checked*:*InEverySpelling*:Cholesky*:Hipsolver*)
endforeach()
