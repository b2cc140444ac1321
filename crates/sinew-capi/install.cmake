# Builds the C libraries, and installs them with their headers, a CMake package and a pkg-config file:
#
#   cmake -DPREFIX=$HOME/.local -P crates/sinew-capi/install.cmake
cmake_minimum_required(VERSION 3.19)

if(NOT PREFIX)
  message(FATAL_ERROR "Give the folder to install to as -DPREFIX=FOLDER, before -P.")
endif()
get_filename_component(PREFIX "${PREFIX}" ABSOLUTE)
set(here "${CMAKE_CURRENT_LIST_DIR}")

# A library that knows its own name is found through a program's search path, wherever it is moved.
if(CMAKE_HOST_APPLE)
  set(name_flag "-Clink-arg=-Wl,-install_name,@rpath/libsinew_capi.dylib")
elseif(CMAKE_HOST_UNIX)
  set(name_flag "-Clink-arg=-Wl,-soname,libsinew_capi.so")
endif()

execute_process(
  COMMAND cargo rustc --color never --message-format json-render-diagnostics --release --lib
    -- --print native-static-libs ${name_flag}
  WORKING_DIRECTORY "${here}" OUTPUT_VARIABLE messages ERROR_VARIABLE notes ECHO_ERROR_VARIABLE
  COMMAND_ERROR_IS_FATAL ANY)
if(NOT notes MATCHES "native-static-libs: ([^\r\n]*)")
  message(FATAL_ERROR "Cargo did not list the system libraries that the static library needs.")
endif()
set(system_flags "${CMAKE_MATCH_1}")
# The compiler adds its own support library, in the form that the program needs.
string(REPLACE "-lgcc_s " "" system_flags "${system_flags}")
string(REGEX MATCHALL "(-framework )?[^ ]+" system_libraries "${system_flags}")
list(TRANSFORM system_libraries REPLACE "^/defaultlib:" "-defaultlib:")

# Cargo's last artifact is the library's.
string(REGEX MATCH "([^\n]*\"compiler-artifact\"[^\n]*)\n[^\n]*\"build-finished\"" _ "${messages}")
set(artifact "${CMAKE_MATCH_1}")
string(JSON package GET "${artifact}" package_id)
string(REGEX MATCH "[^#@]+$" version "${package}")
string(JSON count LENGTH "${artifact}" filenames)
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON path GET "${artifact}" filenames ${index})
  file(TO_CMAKE_PATH "${path}" path)
  get_filename_component(name "${path}" NAME)
  set(folder lib)
  if(name MATCHES "\\.dll\\.(lib|a)$")
    set(import "lib/${name}")
  elseif(name MATCHES "\\.(lib|a)$")
    set(static "lib/${name}")
  elseif(name MATCHES "\\.(so|dylib)$")
    set(shared "lib/${name}")
  elseif(name MATCHES "\\.dll$")
    set(folder bin)
    set(shared "bin/${name}")
  else()
    continue()
  endif()
  file(INSTALL "${path}" DESTINATION "${PREFIX}/${folder}" USE_SOURCE_PERMISSIONS)
endforeach()

file(INSTALL "${here}/include/" DESTINATION "${PREFIX}/include")
foreach(file cmake/sinew/sinew-config.cmake cmake/sinew/sinew-config-version.cmake pkgconfig/sinew.pc
    pkgconfig/sinew-static.pc)
  get_filename_component(name "${file}" NAME)
  configure_file("${here}/package/${name}.in" "${PREFIX}/lib/${file}" @ONLY)
  message(STATUS "Installing: ${PREFIX}/lib/${file}")
endforeach()
