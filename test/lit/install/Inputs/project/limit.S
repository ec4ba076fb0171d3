#define LIMIT 1000
  .section .rodata
  .globl limit
limit:
  .long LIMIT
  .section .note.GNU-stack, "", %progbits
