# Compiler settings, and a build folder that is laid out like the installed prefix.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${SHEAF_WERROR})

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Otherwise CMake pads a run path with empty entries, which make the loader search the working directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # On a cluster, Highway is seldom in a system folder.

add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>"
  "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall>")

# For code that is not worth the time that full optimisation takes.
set(light_optimisation -O1)

# Parsing these takes a second in each source file, so the large targets precompile them.
set(standard_headers <algorithm> <array> <atomic> <chrono> <cmath> <complex> <functional> <map> <memory> <mutex>
                     <optional> <span> <sstream> <string> <tuple> <vector>)

if(SHEAF_SANITIZE)
  # Instrumented code takes twice as long to compile with -O1, which only the kernels repay.
  set(light_optimisation -Og)
  # A C caller may pass any int as an enumerator, and gets a status for it.
  set(flags ${light_optimisation} -g1 -fsanitize=${SHEAF_SANITIZE} -fno-sanitize=enum -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  add_link_options(-fsanitize=${SHEAF_SANITIZE})
endif()

# For a target that only calls the library. Its arrays keep their red zones, so that the library cannot overrun them,
# but its own accesses go unchecked, which would take most of the tests' time. The other arguments are its options.
function(sheaf_client target)
  target_compile_options(${target} PRIVATE ${ARGN})
  if(SHEAF_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -fno-sanitize=undefined --param=asan-instrument-reads=0
                                             --param=asan-instrument-writes=0)
  endif()
endfunction()
