cmake_minimum_required(VERSION 3.25)
project(pathprof VERSION 1.1.0 LANGUAGES C CXX
        DESCRIPTION "Exact paths, exact stacks and true times for C and C++")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Most of the time that a file takes, in the compiler and in clang-tidy, goes to the libraries'
# headers and templates. So a folder's files are compiled as one.
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The build tree has the layout of an installation.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra)
# AArch64 differs in both by default, and a report must not depend on where it is made.
add_compile_options(-fsigned-char -ffp-contract=off)
add_compile_definitions(PATHPROF_VERSION="${PROJECT_VERSION}")

include(CTest)
include(cmake/find_llvm.cmake)
include(cmake/folders.cmake)
include(cmake/processors.cmake)

add_subdirectory(proto)
add_subdirectory(runtime)
add_subdirectory(pass)
add_subdirectory(tools)
include(cmake/package.cmake)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
