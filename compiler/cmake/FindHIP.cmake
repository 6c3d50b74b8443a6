# ROCm's module for builds that do not enable the HIP language:
#
#   hip_add_library(NAME [STATIC|SHARED|MODULE] [EXCLUDE_FROM_ALL] SOURCE... [HIPCC_OPTIONS ...] [CLANG_OPTIONS ...])
#   hip_add_executable(NAME [EXCLUDE_FROM_ALL] SOURCE... [HIPCC_OPTIONS ...] [CLANG_OPTIONS ...])
#   hip_include_directories(FOLDER...)
#
# hipcc compiles the sources that end in .cu or .hip, or have the property HIP_SOURCE_PROPERTY_FORMAT. It gets
# CMAKE_CXX_FLAGS, HIP_HIPCC_FLAGS and HIP_CLANG_FLAGS, those of the build type, and the target's folders and macros.

include("${CMAKE_CURRENT_LIST_DIR}/hip-config.cmake")
set(HIP_VERSION ${hip_VERSION})
foreach(_sheaf_name MAJOR MINOR PATCH)
  set(HIP_VERSION_${_sheaf_name} ${hip_VERSION_${_sheaf_name}})
endforeach()
set(HIP_ROOT_DIR "${HIP_PACKAGE_PREFIX_DIR}" CACHE PATH "Where HIP is installed" FORCE)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(HIP REQUIRED_VARS HIP_ROOT_DIR HIP_HIPCC_EXECUTABLE VERSION_VAR HIP_VERSION)

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

macro(hip_include_directories)
  list(APPEND HIP_HIPCC_INCLUDE_FOLDERS ${ARGN})
endmacro()

macro(hip_reset_flags)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" _sheaf_name)
  foreach(_sheaf_flags HIP_HIPCC_FLAGS HIP_CLANG_FLAGS HIP_NVCC_FLAGS)
    unset(${_sheaf_flags})
    unset(${_sheaf_flags}_${_sheaf_name})
  endforeach()
endmacro()

# Sets `flags` to all that hipcc needs for a source of the target, apart from the options in the call.
function(_sheaf_hip_flags target)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  # ROCm's module hands these to a shell, so one element of a list may hold several options.
  string(JOIN " " text ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${HIP_HIPCC_FLAGS} ${HIP_HIPCC_FLAGS_${type}}
         ${HIP_CLANG_FLAGS} ${HIP_CLANG_FLAGS_${type}} ${ARGN})
  separate_arguments(flags UNIX_COMMAND "${text}")
  foreach(folder IN LISTS HIP_HIPCC_INCLUDE_FOLDERS)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND flags "-I${folder}")
  endforeach()
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(flags -fPIC ${flags} "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
      "$<$<BOOL:${macros}>:-D$<JOIN:${macros},$<SEMICOLON>-D>>" PARENT_SCOPE)
endfunction()

function(_sheaf_add_hip_target command target)
  set(kinds STATIC SHARED MODULE EXCLUDE_FROM_ALL)
  cmake_parse_arguments(PARSE_ARGV 2 arg "${kinds}" "" "HIPCC_OPTIONS;CLANG_OPTIONS;HCC_OPTIONS;NVCC_OPTIONS")
  _sheaf_hip_flags(${target} ${arg_HIPCC_OPTIONS} ${arg_CLANG_OPTIONS})
  set(arguments "")
  foreach(kind IN LISTS kinds)
    if(arg_${kind})
      list(APPEND arguments ${kind})
    endif()
  endforeach()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.hip")
  file(MAKE_DIRECTORY "${folder}")
  set(objects "")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    get_source_file_property(is_hip "${source}" HIP_SOURCE_PROPERTY_FORMAT)
    get_source_file_property(is_header "${source}" HEADER_FILE_ONLY)
    if(is_header OR NOT (is_hip OR source MATCHES "\\.(cu|hip)$"))
      list(APPEND arguments "${source}")
      continue()
    endif()
    get_filename_component(path "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    list(LENGTH objects number) # Sources in two folders may have one name.
    set(object "${folder}/${number}-${name}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS "${path}" DEPFILE "${object}.d" COMMENT "Building HIP object ${name}.o"
                       COMMAND "${HIP_ROOT_DIR}/bin/hipcc" ${flags} -MD -MF "${object}.d" -x hip -c "${path}" -o "${object}"
                       VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND objects "${object}")
  endforeach()

  # The C++ compiler links the target, so relocatable device code is linked before, into one object.
  if(objects AND "-fgpu-rdc" IN_LIST flags)
    set(object "${folder}/linked.o")
    add_custom_command(OUTPUT "${object}" DEPENDS ${objects} COMMENT "Linking the device code of ${target}"
                       COMMAND "${HIP_ROOT_DIR}/bin/hipcc" ${flags} -r -nostdlib ${objects} -o "${object}"
                       VERBATIM COMMAND_EXPAND_LISTS)
    set(objects "${object}")
  endif()

  cmake_language(CALL ${command} ${target} ${arguments} ${objects})
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  # As properties, so that the build may still use either form of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hip::host)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:hip::host>)
endfunction()

function(hip_add_library target)
  _sheaf_add_hip_target(add_library ${target} ${ARGN})
endfunction()

function(hip_add_executable target)
  _sheaf_add_hip_target(add_executable ${target} ${ARGN})
endfunction()

cmake_policy(POP)
