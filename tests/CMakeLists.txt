find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
# The static reference BLAS and LAPACK, because the shared ones are whichever implementation the system prefers.
find_library(SHEAF_REFERENCE_BLAS NAMES libblas.a blas PATH_SUFFIXES blas REQUIRED)
find_library(SHEAF_REFERENCE_LAPACK NAMES liblapack.a lapack PATH_SUFFIXES lapack REQUIRED)
set(reference_run_time ${CMAKE_Fortran_IMPLICIT_LINK_LIBRARIES})
if(SHEAF_REFERENCE_LAPACK MATCHES "\\.a$" AND NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  set(reference_run_time gfortran) # The system built them with gfortran, whichever compiler builds Sheaf.
endif()
add_library(sheaf-reference INTERFACE)
target_link_libraries(sheaf-reference INTERFACE ${SHEAF_REFERENCE_LAPACK} ${SHEAF_REFERENCE_BLAS} ${reference_run_time})
target_link_directories(sheaf-reference INTERFACE ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES})

# The choice of a GPU's kernels is plain C++, so it is tested without CUDA.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp blas/*.cpp checked/*.cpp faults/*.cpp hip/*.cpp
                                    random/*.cpp sparse/*.cpp support/*.cpp tuning/*.cpp ../src/cuda/tuning/*.cpp)
if(SHEAF_SANITIZE STREQUAL thread)
  list(FILTER sources INCLUDE REGEX "threads_test|host_functions_test|random/streams|sparse/solvers|support/")
endif()
add_executable(sheaf-tests ${sources})
target_include_directories(sheaf-tests PRIVATE .)
target_precompile_headers(sheaf-tests PRIVATE ${standard_headers} <random> <thread> <gtest/gtest.h>)
sheaf_client(sheaf-tests -O1)
target_link_libraries(sheaf-tests PRIVATE sheaf-harness GTest::gtest OpenMP::OpenMP_CXX sheaf-reference)

if(SHEAF_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # These compile code of the product, so they are checked like the library.
  file(GLOB with_product_code hip/scalars_test.cpp hip/vector_types_test.cpp tuning/gemm_choice_test.cpp
                              ../src/cuda/tuning/*.cpp)
  set(checks -Og -fsanitize=${SHEAF_SANITIZE} -fno-sanitize=enum --param=asan-instrument-reads=1
             --param=asan-instrument-writes=1)
  set_source_files_properties(${with_product_code} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${checks}")
endif()

if(SHEAF_SANITIZE STREQUAL thread)
  # ThreadSanitizer cannot see how OpenMP's run time synchronises, so the tests' own parallel regions are left out,
  # and the passive policy keeps Sheaf from borrowing OpenMP's threads.
  add_test(NAME races COMMAND sheaf-tests --gtest_filter=Threads*:Host*:Handles*:Random*:*WideLevels*-*InAParallelRegion)
  set_tests_properties(races PROPERTIES ENVIRONMENT "SHEAF_BACKEND=cpu;OMP_WAIT_POLICY=passive")
endif()

# scripts/fuzz links these with Clang. Here they are only kept compiling.
add_library(sheaf-fuzz-targets OBJECT fuzz/bench_log.cpp fuzz/matrix_market.cpp fuzz/rewrite.cpp)
# In this order, "bench/" means tools/bench.
target_link_libraries(sheaf-fuzz-targets PRIVATE sheaf-matrix-market sheaf-harness sheaf-rewrite)

add_library(fortran-checks STATIC fortran/checks.f90)
target_link_libraries(fortran-checks PUBLIC hicblas)
file(GLOB fortran_tests CONFIGURE_DEPENDS fortran/*_test.f90)
list(TRANSFORM fortran_tests REPLACE ".*/(.*)_test.f90" "\\1")
foreach(name IN LISTS fortran_tests)
  add_executable(fortran-${name}-test fortran/${name}_test.f90)
  target_link_libraries(fortran-${name}-test PRIVATE fortran-checks)
endforeach()

add_executable(sheaf-probe probe.cpp)
target_link_libraries(sheaf-probe PRIVATE sheaf)

# A test is skipped, with the reason, if this machine lacks its back end or instruction set.
function(sheaf_test name environment)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/if-available $<TARGET_FILE:sheaf-probe> ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
  # Tests run side by side, but some take half of a GPU's memory. The long ones start first.
  if(name MATCHES "^cuda")
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK gpu)
  endif()
  if(name MATCHES "suite|avx|sse|neon|portable")
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endfunction()

# Checked mode has tests of its own, and must pass those whose calls would all be right on ROCm.
set(checked Checked* *BlasValues.InEverySpelling* *BlasValues.AtSmall* BlasEdges* BlasWorkspace* BlasTransfers*
            *.EveryRoutineCanBeCaptured* Hicblas* Sparse* Triangular* Incomplete* Banded* Generic* Csrgemm/* Graphs*
            BlasOffsets.OfMembers BlasOffsets.OfColumns* Catalogue* RandomStreams.O* RandomStreams.In* Pools* Boxes*)
list(JOIN checked : checked)
string(APPEND checked -*OperandsThatDoNotFit*:*AStageOutOfOrder*)

# On the CPU these run once for each instruction set, and the rest of the suite with the best.
set(by_set Asum* Gemm* Hicblas* Threads* BlasEdges* *BlasRange* BlasPromises.TheSame* *AroundVectors* *GuardPages*
           RandomReals* RandomValues.Are* RandomStreams.AreThose*)
list(JOIN by_set : by_set)
set(cpu_suite -${by_set}:KernelCoverage*)
set(cuda_suite -KernelCoverage*)

foreach(backend cpu cuda)
  set(environment SHEAF_BACKEND=${backend} SHEAF_CPU_ISA=auto)
  sheaf_test(${backend}.suite "${environment}" $<TARGET_FILE:sheaf-tests> --gtest_filter=${${backend}_suite})
  sheaf_test(${backend}.checked "${environment};SHEAF_CHECK=1" $<TARGET_FILE:sheaf-tests> --gtest_filter=${checked})
  sheaf_test(${backend}.kernels "${environment};SHEAF_LOG_KERNELS=1" $<TARGET_FILE:sheaf-tests>
             --gtest_filter=KernelCoverage*)
  foreach(name IN LISTS fortran_tests)
    sheaf_test(${backend}.fortran.${name} "${environment}" $<TARGET_FILE:fortran-${name}-test>)
  endforeach()
  sheaf_test(${backend}.examples "${environment}" ${Python3_EXECUTABLE} -B
             ${CMAKE_CURRENT_SOURCE_DIR}/product/run.py ${PROJECT_BINARY_DIR} test_examples)
endforeach()

# A GPU also stands in for those with less shared memory, slow FP64 and no memory pools.
sheaf_test(cuda.modest "SHEAF_BACKEND=cuda;SHEAF_CUDA_LIMITS=sm_86;SHEAF_CUDA_POOLS=0" $<TARGET_FILE:sheaf-tests>
           --gtest_filter=${cuda_suite})
sheaf_test(cuda.modest.kernels "SHEAF_BACKEND=cuda;SHEAF_CUDA_LIMITS=sm_86;SHEAF_LOG_KERNELS=1"
           $<TARGET_FILE:sheaf-tests> --gtest_filter=KernelCoverage*)

foreach(set avx512 avx2 sse4 neon portable)
  sheaf_test(cpu.${set} "SHEAF_BACKEND=cpu;SHEAF_CPU_ISA=${set}" $<TARGET_FILE:sheaf-tests> --gtest_filter=${by_set})
endforeach()

file(GLOB product_tests CONFIGURE_DEPENDS product/test_*.py)
list(TRANSFORM product_tests REPLACE ".*/test_(.*).py" "\\1")
list(REMOVE_ITEM product_tests examples)
if(NOT SHEAF_BENCHMARKS)
  list(REMOVE_ITEM product_tests benchmark)
endif()
if(NOT SHEAF_CUDA)
  list(REMOVE_ITEM product_tests driver profiler)
endif()
foreach(name IN LISTS product_tests)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/product/run.py
                                ${PROJECT_BINARY_DIR} test_${name})
endforeach()
