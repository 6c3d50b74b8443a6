# These build as part of Sheaf, or on their own: cmake -S examples -B build -DCMAKE_PREFIX_PATH=<Sheaf's prefix>
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET Sheaf::sheaf)
  project(SheafExamples LANGUAGES CXX Fortran)
  find_package(Sheaf REQUIRED)
endif()

add_executable(sheaf-legendre legendre/sphere.f90 legendre/transform.F90 legendre/main.f90)
target_link_libraries(sheaf-legendre PRIVATE Sheaf::hicblas)
install(TARGETS sheaf-legendre DESTINATION bin)

function(add_examples language pattern library)
  file(GLOB sources CONFIGURE_DEPENDS ${language}/${pattern})
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name}_${language} ${source})
    target_link_libraries(${name}_${language} PRIVATE ${library})
  endforeach()
endfunction()

add_examples(fortran *.f90 Sheaf::hipfort)
add_examples(cpp *.cpp Sheaf::sheaf)
