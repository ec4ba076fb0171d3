# The CMake package, the manual and the Debian package. The other parts install their own files.
#
# The folders are always bin/, lib/ and share/, not GNUInstallDirs', because the parts find one
# another by relative paths.

include(CMakePackageConfigHelpers)

set(package_dir ${PROJECT_BINARY_DIR}/lib/cmake/pathprof)
configure_file(cmake/pathprofConfig.cmake ${package_dir}/pathprofConfig.cmake COPYONLY)
write_basic_package_version_file(${package_dir}/pathprofConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${package_dir} DESTINATION lib/cmake)
install(DIRECTORY docs DESTINATION share/doc/pathprof)
install(FILES README.md DESTINATION share/doc/pathprof)
install(DIRECTORY proto DESTINATION share/doc/pathprof FILES_MATCHING PATTERN *.proto)

# clang finds a bare libpathprof.so in /usr/local/lib only through the dynamic loader's cache.
install(CODE [[
  if("$ENV{DESTDIR}" STREQUAL "" AND CMAKE_INSTALL_PREFIX MATCHES "^/usr(/local)?/?$")
    execute_process(COMMAND /sbin/ldconfig RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
      message(WARNING "Run ldconfig as root, so that clang finds libpathprof.so by its name.")
    endif()
  endif()
]])

list(TRANSFORM PATHPROF_LLVM_VERSIONS PREPEND clang- OUTPUT_VARIABLE clangs)
list(JOIN clangs " | " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pathprof project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler for C and C++ that is built into programs by clang")
set(CPACK_PACKAGE_DESCRIPTION
    "pathprof counts calls and paths exactly and times each calling context. Its
profiles give reports, and feed clang's profile-guided optimisation.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
