cmake_minimum_required(VERSION 3.25)
project(roofbench VERSION 1.0.0 DESCRIPTION "Measures, proves and explains the roofs of a GPU" LANGUAGES C CXX)

option(ROOFBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(ROOFBENCH_TESTS "Build the test suite when GoogleTest is found" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ROOFBENCH_WERROR})
# Designated initialisers leave out fields on purpose: zero is every field's default.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

include(cmake/dependencies.cmake)
include(core/sdk/cmake/roofbench-plugin.cmake)

add_subdirectory(core)
add_subdirectory(plugins)

if(ROOFBENCH_TESTS)
  find_package(GTest)
  if(GTest_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
