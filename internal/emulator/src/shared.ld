/* Gathers the kernels' function-local statics, which are their __shared__ variables. */
SECTIONS {
  .shared (NOLOAD) : ALIGN(64) {
    HIDDEN(shared_begin = .);
    *kernels.o(.bss._ZZ*)
    . = ALIGN(64);
    HIDDEN(shared_end = .);
  }
}
INSERT AFTER .bss;
