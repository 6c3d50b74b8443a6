find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER sources EXCLUDE REGEX "/accuracy_test.cpp$")
add_executable(sheaf-fft-tests ${sources} ../support/main.cpp ../support/allocation_failure.cpp)
target_include_directories(sheaf-fft-tests PRIVATE ..)
sheaf_client(sheaf-fft-tests -O1)
target_link_libraries(sheaf-fft-tests PRIVATE sheaf GTest::gtest OpenMP::OpenMP_CXX)

add_executable(fortran-fft-test fortran_test.f90)
target_include_directories(fortran-fft-test PRIVATE $<TARGET_PROPERTY:fortran-checks,BINARY_DIR>)
target_link_libraries(fortran-fft-test PRIVATE fortran-checks)

set(tests $<TARGET_FILE:sheaf-fft-tests>)
# On the CPU these run once for each instruction set. The sweep of every length takes longest, and has only the best.
set(by_set Accuracy/*:Ragged/*:Transforms/*.OfEvery*:Transforms/*SameBits*:Rocfft/*)
set(sweep *AtEveryLongerOne)
set(cpu_suite -${by_set})
set(cuda_suite -${sweep})

foreach(backend cpu cuda)
  set(environment SHEAF_BACKEND=${backend} SHEAF_CPU_ISA=auto)
  sheaf_test(${backend}.fft "${environment}" ${tests} --gtest_filter=${${backend}_suite})
  sheaf_test(${backend}.checked.fft "${environment};SHEAF_CHECK=1" ${tests} --gtest_filter=-Accuracy/*:VendorLimits*)
  sheaf_test(${backend}.fortran.fft "${environment}" $<TARGET_FILE:fortran-fft-test>)
endforeach()
sheaf_test(cuda.modest.fft "SHEAF_BACKEND=cuda;SHEAF_CUDA_LIMITS=sm_86;SHEAF_CUDA_POOLS=0" ${tests}
           --gtest_filter=-${sweep}:VendorLimits*)
foreach(set avx512 avx2 sse4 neon portable)
  sheaf_test(cpu.fft.${set} "SHEAF_BACKEND=cpu;SHEAF_CPU_ISA=${set}" ${tests} --gtest_filter=${by_set}-${sweep})
endforeach()

sheaf_optional_library(Yardstick MODULES fftw3 fftw3f fftw3l HEADER fftw3.h
                       SYMBOLS fftw_execute fftwf_execute fftwl_execute)
if(Yardstick_FOUND)
  target_sources(sheaf-fft-tests PRIVATE accuracy_test.cpp)
  target_link_libraries(sheaf-fft-tests PRIVATE PkgConfig::Yardstick)
  foreach(backend cpu cuda)
    sheaf_test(${backend}.fft.sweep "SHEAF_BACKEND=${backend};SHEAF_CPU_ISA=auto" ${tests} --gtest_filter=${sweep})
  endforeach()
else()
  message(NOTICE "FFTW was not found in three precisions, so the transforms' errors are not compared with its own.")
endif()
