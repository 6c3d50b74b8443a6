# Calls any BLAS routine by its description, through the public functions, and checks the result. It is no part of the
# library: `sheaf bench`, the tests and the benchmark link it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sheaf-calls STATIC ${sources} ${SHEAF_GENERATED}/catalogue/calls.cpp $<TARGET_OBJECTS:sheaf-catalogue>)
target_include_directories(sheaf-calls PUBLIC .. ${SHEAF_GENERATED})
target_link_libraries(sheaf-calls PUBLIC sheaf ${CMAKE_DL_LIBS})
target_compile_options(sheaf-calls PRIVATE -O2)
set_property(SOURCE ${SHEAF_GENERATED}/catalogue/calls.cpp PROPERTY COMPILE_OPTIONS -O0)
