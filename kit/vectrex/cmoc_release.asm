; What a release links in place of cmoc.asm: the same with no instruments.
KIT_RELEASE equ 1
        include "cmoc.asm"
