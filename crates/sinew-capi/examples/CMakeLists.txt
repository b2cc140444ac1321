cmake_minimum_required(VERSION 3.19)
project(sinew_examples C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 11)

find_package(sinew 0.1 REQUIRED)

add_executable(play play.c)
target_link_libraries(play PRIVATE sinew::static)

add_executable(bench bench.c)
target_link_libraries(bench PRIVATE sinew::shared)

# The OpenGL example needs EGL, and the sinew program to generate its controller.
find_package(OpenGL COMPONENTS OpenGL EGL)
find_program(SINEW_PROGRAM sinew)
if(OpenGL_EGL_FOUND AND SINEW_PROGRAM)
  set(diagram "${CMAKE_CURRENT_SOURCE_DIR}/opengl/legs.fsm")
  add_custom_command(OUTPUT legs.hpp DEPENDS "${diagram}" VERBATIM
    COMMAND "${SINEW_PROGRAM}" controller codegen "${diagram}" --name legs -o legs.hpp)
  add_executable(opengl opengl/main.cpp opengl/renderer.cpp legs.hpp)
  target_include_directories(opengl PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(opengl PRIVATE sinew::shared OpenGL::OpenGL OpenGL::EGL)
else()
  message(STATUS "Skipping the OpenGL example, which needs EGL and the sinew program")
endif()
