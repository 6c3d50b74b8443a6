# The tests of the kernel language. The same sources are compiled for each target.
find_package(GTest REQUIRED)
get_target_property(gtest_folders GTest::gtest INTERFACE_INCLUDE_DIRECTORIES)
list(REMOVE_ITEM gtest_folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(TRANSFORM gtest_folders PREPEND -isystem)

# The other arguments are those of sheaf_hip_objects.
function(sheaf_kernel_tests target)
  sheaf_hip_objects(objects ${target} ${ARGN} ${gtest_folders})
  add_executable(${target} ${objects})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PRIVATE sheaf GTest::gtest_main)
endfunction()

set(on_any_target block_test.hip launch_test.hip numbers_test.hip random_test.hip)
# What the rewriter makes of a source must raise no warning of its own.
set(for_cpu --offload-arch=cpu -Wall -Wextra -Wpedantic -Wshadow)
if(SHEAF_WERROR)
  list(APPEND for_cpu -Werror)
endif()

sheaf_kernel_tests(sheaf-kernel-tests SOURCES ${on_any_target} faults_test.hip OPTIONS ${for_cpu} ${light_optimisation})
target_sources(sheaf-kernel-tests PRIVATE rewrite_test.cpp)
target_compile_options(sheaf-kernel-tests PRIVATE ${light_optimisation})
target_link_libraries(sheaf-kernel-tests PRIVATE sheaf-rewrite)
sheaf_test(cpu.language "SHEAF_BACKEND=cpu" $<TARGET_FILE:sheaf-kernel-tests>)
sheaf_test(cpu.language.checked "SHEAF_BACKEND=cpu;SHEAF_CHECK=1" $<TARGET_FILE:sheaf-kernel-tests>)

if(NOT SHEAF_SANITIZE)
  sheaf_kernel_tests(sheaf-kernel-tests-32 SOURCES block_test.hip
                     OPTIONS ${for_cpu} -O0 -mno-wavefrontsize64 -DSHEAF_LOCK_STEP)
  sheaf_test(cpu.language.32 "SHEAF_BACKEND=cpu" $<TARGET_FILE:sheaf-kernel-tests-32>)
endif()

if(SHEAF_CUDA AND NOT SHEAF_SANITIZE)
  # Later GPUs compile its PTX.
  sheaf_kernel_tests(sheaf-kernel-tests-cuda SOURCES ${on_any_target} OPTIONS --offload-arch=sm_80 -O0)
  sheaf_test(cuda.language "SHEAF_BACKEND=cuda" $<TARGET_FILE:sheaf-kernel-tests-cuda>)
endif()
