; Twenty ships of twenty vectors each circle a planet, in two rings that turn opposite ways.
;
; The ships are unrolled code, in 32 turns each, and the scenery is compact lists; the Makefile has
; both made from shapes.txt. All that a ship needs is worked out while the beam is on its way to it.

clock           equ KIT_FREE_RAM        ; the fighters' angle. A whole turn is 65,536
hides_scenery   equ KIT_FREE_RAM+2
angle           equ KIT_FREE_RAM+3      ; of the ship that is next
place           equ KIT_FREE_RAM+5      ; up and right
ships_left      equ KIT_FREE_RAM+7

SHIP_BRIGHTNESS equ 127
PLANET_SCALE    equ 12
STARS_SCALE     equ 127

; A ring is its count of ships, and then these.
RING_SCALE      equ 1                   ; of the move to a ship, which sets the radius
RING_HEADING    equ 2                   ; which way a ship at the top points, in 256ths
RING_SPACING    equ 3
RING_TURNS      equ 5

        fcc "g GCE 2027"
        fcb $80
        fdb $FD0D                       ; the title's tune, which is in the BIOS
        fcb $F8,$50,$20,$D8             ; the title's size and place
        fcc "FLEET"
        fcb $80,0

main:
        jsr kit_start
        ldd #0
        std clock
        sta hides_scenery
play:
        jsr kit_wait
        jsr kit_step
        lsra
        rorb
        addd clock
        std clock
        jsr draw_fleet
        tst hides_scenery
        bne play
        jsr draw_scenery
        bra play

draw_fleet:
        ldb #SHIP_BRIGHTNESS
        jsr kit_brightness
        ldu #fighters
        ldd clock
        bsr draw_ring
        ldu #cruisers
        ldd #0
        subd clock
        subd clock
        bsr draw_ring
        rts

; U is the ring, and D the angle of its first ship.
draw_ring:
        std angle
        ldb ,u
        stb ships_left
        bsr find_place
draw_ship:
        jsr kit_zero
        ldb RING_SCALE,u
        stb <KIT_SCALE
        ldd place
        jsr kit_begin_move
        ldb RING_HEADING,u
        subb angle
        lsrb
        lsrb
        andb #$3E
        ldx RING_TURNS,u
        ldy b,x
        ldd angle
        addd RING_SPACING,u
        std angle
        bsr find_place
        jsr kit_end_move
        jsr ,y
        dec ships_left
        bne draw_ship
        rts

; A is an angle, clockwise from the top.
find_place:
        ldx #sines+128
        ldb a,x
        adda #64
        lda a,x
        std place
        rts

draw_scenery:
        jsr kit_zero
        ldb #80
        jsr kit_brightness
        ldb #PLANET_SCALE
        ldx #planet
        bsr draw_from_centre
        jsr kit_zero
        ldb #50
        jsr kit_brightness
        ldb #STARS_SCALE
        ldx #stars
        bsr draw_from_centre
        rts

; X is a list, and B its scale. The beam stays zeroed until it makes a move.
draw_from_centre:
        stb <KIT_SCALE
        ldd #0
        jsr kit_move
        jsr kit_draw_list
        rts

fighters:
        fcb 12,110,201
        fdb 5461,fighter
cruisers:
        fcb 8,76,58
        fdb 8192,cruiser

; 124 times the sine of each angle from -128 to 127
sines:
        fcb 0,-3,-6,-9,-12,-15,-18,-21,-24,-27,-30,-33,-36,-39,-42,-45
        fcb -47,-50,-53,-56,-58,-61,-64,-66,-69,-71,-74,-76,-79,-81,-83,-86
        fcb -88,-90,-92,-94,-96,-98,-100,-101,-103,-105,-106,-108,-109,-111,-112,-113
        fcb -115,-116,-117,-118,-119,-120,-120,-121,-122,-122,-123,-123,-123,-124,-124,-124
        fcb -124,-124,-124,-124,-123,-123,-123,-122,-122,-121,-120,-120,-119,-118,-117,-116
        fcb -115,-113,-112,-111,-109,-108,-106,-105,-103,-101,-100,-98,-96,-94,-92,-90
        fcb -88,-86,-83,-81,-79,-76,-74,-71,-69,-66,-64,-61,-58,-56,-53,-50
        fcb -47,-45,-42,-39,-36,-33,-30,-27,-24,-21,-18,-15,-12,-9,-6,-3
        fcb 0,3,6,9,12,15,18,21,24,27,30,33,36,39,42,45
        fcb 47,50,53,56,58,61,64,66,69,71,74,76,79,81,83,86
        fcb 88,90,92,94,96,98,100,101,103,105,106,108,109,111,112,113
        fcb 115,116,117,118,119,120,120,121,122,122,123,123,123,124,124,124
        fcb 124,124,124,124,123,123,123,122,122,121,120,120,119,118,117,116
        fcb 115,113,112,111,109,108,106,105,103,101,100,98,96,94,92,90
        fcb 88,86,83,81,79,76,74,71,69,66,64,61,58,56,53,50
        fcb 47,45,42,39,36,33,30,27,24,21,18,15,12,9,6,3
