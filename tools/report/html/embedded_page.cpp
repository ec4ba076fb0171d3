// Has the assembler include the file that bundle.cmake wrote.
#include "tools/report/html/embedded_page.h"

asm(".pushsection .rodata\n"
    "pathprof_page: .incbin \"" PATHPROF_PAGE
    "\"\n"
    ".byte 0\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char pathprof_page[];

namespace pathprof {

std::string_view embeddedPage() { return pathprof_page; }

}  // namespace pathprof
