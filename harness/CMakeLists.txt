# Calls any routine by its description, through the public functions, and checks the result. It is no part of the
# library: `sheaf bench`, the tests and the benchmark link it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sheaf-harness STATIC ${sources} ${SHEAF_GENERATED}/catalogue/calls.cpp $<TARGET_OBJECTS:sheaf-catalogue>)
target_include_directories(sheaf-harness PUBLIC .. ../src)
target_link_libraries(sheaf-harness PUBLIC sheaf ${CMAKE_DL_LIBS})
# Without these, `sheaf bench` works but for its check of results.
include(CheckIncludeFiles)
check_include_files("cblas.h;lapack.h" SHEAF_HAS_LAPACKE)
if(SHEAF_HAS_LAPACKE)
  set_property(SOURCE reference_call.cpp PROPERTY COMPILE_DEFINITIONS SHEAF_HAS_LAPACKE)
else()
  unset(SHEAF_HAS_LAPACKE CACHE) # So that an installation is noticed.
endif()
sheaf_client(sheaf-harness -O2)
set_property(SOURCE ${SHEAF_GENERATED}/catalogue/calls.cpp PROPERTY COMPILE_OPTIONS -O0)
