; The marker with no name, which ends a zone. It is in ASCII, whatever the target.

        .export _kit_end_zone

_kit_end_zone:
        rts
        .res 7
        .byte $52, $74, $5A, $6F, $6E, $65, $3A, 0      ; RtZone:
