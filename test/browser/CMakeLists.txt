# Opens the HTML report, and speedscope with an export, in headless Chromium and Firefox.

add_test(NAME browser-setup
         COMMAND sh -c "cp \"$0\"/package*.json . && npm ci --ignore-scripts --no-audit --no-fund"
                 ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(browser-setup PROPERTIES FIXTURES_SETUP browser)

file(GLOB tests CONFIGURE_DEPENDS *_test.js)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  string(REPLACE "_test" "" name ${name})
  add_test(NAME browser-${name} COMMAND node ${test})
  set_tests_properties(browser-${name} PROPERTIES FIXTURES_REQUIRED browser ENVIRONMENT
                       "PATHPROF_BUILD=${PROJECT_BINARY_DIR};CLANG=clang-${PATHPROF_OLDEST_LLVM}")
endforeach()
