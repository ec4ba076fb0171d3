# Writes page.html in the current folder: page/page.html with its style, its script and the
# licences of the libraries in that script. CMakeLists.txt runs it.

set(ENV{NODE_PATH} "${MODULES}:${PRISM_PARENT}")
execute_process(COMMAND ${ESBUILD} ${PAGE}/main.js --bundle --minify --legal-comments=none
                        --log-level=warning --outfile=bundle.js
                COMMAND_ERROR_IS_FATAL ANY)
file(READ bundle.js SCRIPT)
file(READ bundle.css STYLE)

file(READ ${PRISM_LICENCE} text)
set(LICENCES "==== prismjs ====\n\n${text}")
file(GLOB licences RELATIVE ${MODULES} ${MODULES}/*/LICENSE* ${MODULES}/@*/*/LICENSE*)
foreach(licence IN LISTS licences)
  cmake_path(GET licence PARENT_PATH library)
  file(READ ${MODULES}/${licence} text)
  string(APPEND LICENCES "\n==== ${library} ====\n\n${text}")
endforeach()
string(REPLACE "&" "&amp;" LICENCES "${LICENCES}")
string(REPLACE "<" "&lt;" LICENCES "${LICENCES}")

file(READ ${PAGE}/page.html template)
string(CONFIGURE "${template}" page @ONLY)
file(WRITE page.html "${page}")
