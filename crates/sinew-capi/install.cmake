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
if(CMAKE_HOST_WIN32)
  set(static sinew_capi.lib)
  set(shared sinew_capi.dll)
  set(shared_folder bin)
elseif(CMAKE_HOST_APPLE)
  set(static libsinew_capi.a)
  set(shared libsinew_capi.dylib)
  set(shared_folder lib)
  set(name_flag "-Clink-arg=-Wl,-install_name,@rpath/${shared}")
else()
  set(static libsinew_capi.a)
  set(shared libsinew_capi.so)
  set(shared_folder lib)
  set(name_flag "-Clink-arg=-Wl,-soname,${shared}")
endif()

execute_process(
  COMMAND cargo rustc --color never --release --lib -- --print native-static-libs ${name_flag}
  WORKING_DIRECTORY "${here}" ERROR_VARIABLE notes ECHO_ERROR_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
if(NOT notes MATCHES "native-static-libs: ([^\r\n]*)")
  message(FATAL_ERROR "Cargo did not list the system libraries that the static library needs.")
endif()
set(system_flags "${CMAKE_MATCH_1}")
string(REGEX MATCHALL "(-framework )?[^ ]+" system_libraries "${system_flags}")
list(TRANSFORM system_libraries REPLACE "^/defaultlib:" "-defaultlib:")

execute_process(
  COMMAND cargo metadata --no-deps --format-version 1
  WORKING_DIRECTORY "${here}" OUTPUT_VARIABLE metadata COMMAND_ERROR_IS_FATAL ANY)
string(JSON target GET "${metadata}" target_directory)
string(JSON version GET "${metadata}" packages 0 version)

file(INSTALL "${here}/include/" DESTINATION "${PREFIX}/include")
file(INSTALL "${target}/release/${static}" DESTINATION "${PREFIX}/lib")
file(INSTALL "${target}/release/${shared}" DESTINATION "${PREFIX}/${shared_folder}" USE_SOURCE_PERMISSIONS)
if(CMAKE_HOST_WIN32)
  file(INSTALL "${target}/release/${shared}.lib" DESTINATION "${PREFIX}/lib")
endif()
foreach(file cmake/sinew/sinew-config.cmake cmake/sinew/sinew-config-version.cmake pkgconfig/sinew.pc)
  get_filename_component(name "${file}" NAME)
  configure_file("${here}/package/${name}.in" "${PREFIX}/lib/${file}" @ONLY)
  message(STATUS "Installing: ${PREFIX}/lib/${file}")
endforeach()
