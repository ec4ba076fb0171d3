# Rewrites the assembly in INPUT so that it can stand among the code of any other unit. With GROUP,
# it all goes into that COMDAT group.
file(READ ${INPUT} text)

string(REGEX REPLACE "\n\t\\.(file|ident|addrsig)[^\n]*" "" text "\n${text}")
string(REGEX REPLACE "\n\t\\.section\t\"\\.(note\\.GNU-stack|linker-options)\"[^\n]*" "" text "${text}")
string(REGEX REPLACE "([^A-Za-z0-9_])\\.L" "\\1.Lpathprof_${NAME}_" text "${text}")

# Bytes assemble much faster than instructions, so each instruction that names no symbol becomes
# the encoding that llvm-mc has noted beside it.
string(REPLACE ",0x" "\\x" text "${text}")
string(REGEX REPLACE "\n\t[a-z][^\n]*# encoding: \\[0(x[\\0-9a-fx]+)\\]" "\n.ascii \"\\\\\\1\"" text
                     "${text}")
string(REGEX REPLACE " *# (encoding:|  fixup|imm =) [^\n]*" "" text "${text}")
string(REGEX REPLACE "\n\n+" "\n" text "${text}")
string(REPLACE "\"\n.ascii \"" "" text "${text}")

if(GROUP)
  set(group "${GROUP},comdat")
  set(bss ".bss.${GROUP},\"awG\",@nobits,${group}")
  # The stub shares headers with the runtime, and may stand beside it.
  string(REPLACE "8pathprof2rt" "8pathprof4stub" text "${text}")
  string(REGEX REPLACE "\n\t?\\.text" "\n.section .text.${GROUP},\"axG\",@progbits,${group}" text
                       "${text}")
  string(REGEX REPLACE "\n\t\\.section\t\\.rodata[^\n]*"
                       "\n.section .rodata.${GROUP},\"aG\",@progbits,${group}" text "${text}")
  string(REGEX REPLACE "\n\t\\.local\t[^\n]*\n\t\\.comm\t([^,]*),([0-9]+),([0-9]+)"
                       "\n.pushsection ${bss}\n.balign \\3\n\\1:\n.zero \\2\n.popsection"
                       text "${text}")
  # Link-time optimisation drops the labels of a copy that lost, and a size would still name them.
  string(REGEX REPLACE "\n\t?\\.size[^\n]*" "" text "${text}")
  string(REGEX REPLACE "\n\t?\\.globl" "\n.weak" text "${text}")
endif()

# Link-time optimisation joins the assembly of all units, so each part guards against its copies.
set(guard .Lpathprof_${NAME}_${GROUP}_present)
file(WRITE ${OUTPUT} ".ifndef ${guard}\n.set ${guard}, 1\n.pushsection .text\n.att_syntax"
                     "${text}.popsection\n.endif\n")
