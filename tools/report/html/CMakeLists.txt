# Bundles page/ and its libraries into one HTML file, and embeds that in the tools.

find_program(PATHPROF_ESBUILD esbuild REQUIRED)
find_path(PATHPROF_PRISM_PARENT prismjs/components/prism-core.js REQUIRED
          PATHS /usr/share/nodejs DOC "The folder that holds prismjs")
find_file(PATHPROF_PRISM_LICENCE NAMES copyright LICENSE REQUIRED NO_DEFAULT_PATH
          PATHS /usr/share/doc/node-prismjs ${PATHPROF_PRISM_PARENT}/prismjs)
set(PATHPROF_NODE_MODULES "" CACHE PATH
    "For a build with no network: the node_modules that `npm ci` made in tools/report/html/page")

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(built ${CMAKE_CURRENT_BINARY_DIR})
set(modules ${PATHPROF_NODE_MODULES})
if(NOT modules)
  find_program(PATHPROF_NPM npm REQUIRED)
  set(modules ${built}/node_modules)
  add_custom_command(
    OUTPUT ${modules}/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${page}/package.json ${page}/package-lock.json ${built}
    COMMAND ${PATHPROF_NPM} ci --ignore-scripts --no-audit --no-fund --prefer-offline
    DEPENDS ${page}/package.json ${page}/package-lock.json
    COMMENT "Fetching the HTML report's libraries" VERBATIM)
endif()

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*.js page/*.css page/*.html)
add_custom_command(
  OUTPUT ${built}/page.html
  COMMAND ${CMAKE_COMMAND} -DESBUILD=${PATHPROF_ESBUILD} -DPAGE=${page} -DMODULES=${modules}
          -DPRISM_PARENT=${PATHPROF_PRISM_PARENT} -DPRISM_LICENCE=${PATHPROF_PRISM_LICENCE}
          -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake
  DEPENDS bundle.cmake ${page_sources} ${modules}/.package-lock.json
  COMMENT "Bundling the HTML report's page" VERBATIM)

pathprof_tools_folder(tools-report-html USES tools-report-json)
target_link_libraries(tools-report-html PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(
  embedded_page.cpp PROPERTIES OBJECT_DEPENDS ${built}/page.html SKIP_PRECOMPILE_HEADERS ON
                               COMPILE_DEFINITIONS PATHPROF_PAGE="${built}/page.html")
