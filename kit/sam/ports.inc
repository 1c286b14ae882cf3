; The SAM's ports, as far as the kit uses them.

HPEN = 0x01F8
STATUS = 249                    ; to read
LINE = 249                      ; to write
LMPR = 250
HMPR = 251
VMPR = 252

PAGE_BITS = 0x1F
RAM_AT_0 = 0x20
MODE_4 = 0x60
NO_LINE = 255
