; The scroller's memory. tools/art/sam/layout.c writes the same plan.
;
; Pages 16 to 31 are eight buffers, one for each step within a tile. Each is a screen at $8000, with
; its own copy of the scroller at $E000 and of these tables. Pages 4 to 15 are the level's banks of
; code, which take the game's place at $0000 while the scroller draws.

SCREEN = 0x8000
SCROLLER = 0xE000
DAMAGE = 0xE500                 ; 128 addresses to which an interrupt pushed
SPRITE_LISTS = 0xE600           ; two, this far apart:
OTHER_LIST = 0x80
STACK = 0xE700

BANK_OF = 0xE700                ; each picture's, as LMPR wants it
COLUMNS = 0xE800
PALETTE = 0xE802
RIGHTWARDS = 0xE820             ; for each stretch of the map: the column after it, and its bank
LEFTWARDS = 0xE840
WIDTHS = 0xE880                 ; of each sprite, in bytes
HEIGHTS = 0xE8C0
NUMBERS = 0xE900                ; each picture's tile in Tiled: the low bytes, then the high
MAP = 0xEB00                    ; pictures, column by column
CHANGES = 0xFD00                ; for each column, the rows that differ from the last one's: six a byte

; A bank's index. For pictures: two pages for each strip's address. For a stretch: three bytes for
; each column, the address of its code and what A must be there.
INDEX = 0x0100

FIRST_TILE = 64                 ; the pictures before it are sprites
LEVEL_ROWS = 12
TILE_BYTES = 8
TILE_SIDE = 16
WHOLE_COLUMNS = 15              ; on the screen, between the two edges
ROW_BYTES = 128
ROWS = 192
FIRST_BUFFER_PAGE = 16
END_OF_LIST = 0xFF
