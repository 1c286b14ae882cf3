; The marker with no name, which ends a zone.

        .module end_zone
        .area _CODE

_kit_end_zone::
        ret
        .ds 7
        .asciz "RtZone:"
