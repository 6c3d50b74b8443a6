find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS context)

# The library and its plug-in share some types, so each knows a digest of the headers that define them.
file(GLOB_RECURSE core_headers CONFIGURE_DEPENDS core/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${core_headers})
foreach(header IN LISTS core_headers)
  file(SHA1 ${header} part)
  string(SHA1 interface_digest "${interface_digest}${part}")
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS abi/*.cpp check/*.cpp cpu/*.cpp ops/*.cpp runtime/*.cpp)
file(GLOB entry_points ${SHEAF_GENERATED}/src/*.cpp)
# The catalogue of routines is also part of the programs that call them by name.
add_library(sheaf-catalogue OBJECT ${SHEAF_GENERATED}/catalogue/routines.cpp)
target_include_directories(sheaf-catalogue PUBLIC . ${SHEAF_GENERATED} ${PROJECT_BINARY_DIR}/include)
target_compile_options(sheaf-catalogue PRIVATE ${light_optimisation})

add_library(sheaf SHARED ${sources} ${entry_points} $<TARGET_OBJECTS:sheaf-catalogue>)
add_library(Sheaf::sheaf ALIAS sheaf)
target_include_directories(sheaf PRIVATE . ${SHEAF_GENERATED})
target_precompile_headers(sheaf PRIVATE ${standard_headers})
# These only forward, and are thousands.
set_property(SOURCE ${entry_points} PROPERTY COMPILE_OPTIONS ${light_optimisation})
# These only hand whole arrays to kernels.
file(GLOB solvers ops/lapack/*.cpp ops/random/*.cpp cpu/vendor/*.cpp)
set_property(SOURCE ${solvers} PROPERTY COMPILE_OPTIONS ${light_optimisation})
# Nearly all of these only fill a list of words, which -O1 does no better and takes half as long again to compile.
set(spellings ${entry_points})
list(FILTER spellings INCLUDE REGEX "/(roc|hip)(blas|solver|sparse).cpp$")
set_property(SOURCE ${spellings} PROPERTY COMPILE_OPTIONS -Og)
# Its loops are vectorised and unrolled in the source, so -O3 would only add copies of them. GCC 12.2's own vectoriser
# would also spoil the portable build: it miscompiles a loop of `s += x[i].im * x[i].im; s += x[i].re * x[i].re;`, whose
# terms are not in the order of memory.
set_property(SOURCE cpu/lapack/kernels.cpp PROPERTY COMPILE_OPTIONS -O2 -fno-tree-vectorize)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang) # It refuses a header that was precompiled for another level of optimisation.
  set_property(SOURCE ${entry_points} ${solvers} cpu/lapack/kernels.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endif()
if(SHEAF_SANITIZE)
  file(GLOB_RECURSE kernels cpu/*.cpp)
  set_property(SOURCE ${kernels} PROPERTY COMPILE_OPTIONS -O1)
  # Watching the scopes of variables would keep every register tile in memory.
  list(FILTER kernels INCLUDE REGEX "/cpu/(fft|gemm|lapack|vectors)/")
  set_property(SOURCE ${kernels} ${spellings} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
  target_compile_definitions(sheaf PRIVATE SHEAF_SANITIZED)
endif()
# Highway's NEON code asks for the AES instructions, and GCC inlines it into implicit constructors only if the command
# line allows them too. Any processor can run the result, since only intrinsics lead to those instructions.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  check_cxx_symbol_exists(__ARM_FEATURE_AES cstddef SHEAF_HAS_AES)
  if(NOT SHEAF_HAS_AES)
    file(GLOB_RECURSE kernels cpu/*.cpp)
    set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS -march=armv8-a+crypto)
    set_property(SOURCE ${kernels} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
endif()
# The register tile's loop is short enough to lose a tenth of its speed by where it starts.
set_property(SOURCE cpu/gemm/block.cpp APPEND PROPERTY COMPILE_OPTIONS -falign-loops=64)
# Not include/hip itself, whose library_types.h would hide CUDA's.
foreach(folder "" /rocblas /hipblas /hipsparse /rocsparse /rocsolver /hipsolver /rocrand /hiprand /roctracer)
  target_include_directories(sheaf PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include${folder}>
                                          $<INSTALL_INTERFACE:include${folder}>)
endforeach()
target_compile_definitions(sheaf PRIVATE SHEAF_VERSION="${PROJECT_VERSION}")
# A multiply-add is fused only where a kernel says so; otherwise the bits would depend on how a loop was vectorised.
target_compile_options(sheaf PRIVATE -ffp-contract=off)
target_link_libraries(sheaf PRIVATE OpenMP::OpenMP_CXX PkgConfig::Highway ${CMAKE_DL_LIBS})
# Boost has the fibers of a program's own kernels, and Sobol's direction numbers.
set_property(SOURCE cpu/launch/fiber.cpp ops/random/tables.cpp PROPERTY INCLUDE_DIRECTORIES ${Boost_INCLUDE_DIRS})
target_link_libraries(sheaf PRIVATE $<LINK_ONLY:Boost::context>)
# It cannot be unloaded, since threads that have used it call it when they end.
target_link_options(sheaf PRIVATE LINKER:--version-script=${SHEAF_GENERATED}/src/exports.map LINKER:--no-undefined
                                  LINKER:-z,nodelete)
set_property(TARGET sheaf PROPERTY LINK_DEPENDS ${SHEAF_GENERATED}/src/exports.map)
set_property(SOURCE runtime/backend.cpp PROPERTY COMPILE_DEFINITIONS SHEAF_INTERFACE_DIGEST="${interface_digest}")
foreach(name hicblas hicfft hipfft)
  set_property(SOURCE ${SHEAF_GENERATED}/src/${name}.cpp APPEND PROPERTY COMPILE_OPTIONS -Wno-unused-parameter)
endforeach()

foreach(name amdhip64 rocblas hipblas hipsparse rocsparse rocsolver hipsolver hipfft rocfft rocrand hiprand roctx64
             rocprofiler-sdk-roctx)
  file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  file(CREATE_LINK libsheaf.so ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${name}.so SYMBOLIC)
  install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${name}.so DESTINATION lib)
endforeach()
install(TARGETS sheaf EXPORT Sheaf DESTINATION lib)

# These add the folders in which <hipfft.h> and <rocfft.h> are found.
foreach(name hipfft rocfft)
  add_library(${name} INTERFACE)
  add_library(Sheaf::${name} ALIAS ${name})
  target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/${name}>
                                               $<INSTALL_INTERFACE:include/${name}>)
  target_link_libraries(${name} INTERFACE sheaf)
  install(TARGETS ${name} EXPORT Sheaf)
endforeach()

if(SHEAF_CUDA)
  set_source_files_properties(abi/roctx/roctx.cpp PROPERTIES COMPILE_DEFINITIONS SHEAF_NVTX
                              COMPILE_OPTIONS "-idirafter;${CUDAToolkit_TARGET_DIR}/include")
  add_subdirectory(cuda)
endif()
