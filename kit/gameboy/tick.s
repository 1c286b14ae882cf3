; The tick, for start-up code that has a VBlank handler of its own.

        .module tick
        .area _CODE

_kit_tick::
        ld hl, #_kit_ticks
        inc (hl)
        ret
