# The frame loop's twin, with more actors than fit in a field: this is what dropping looks like.
# The bar runs past its mark, the picture flickers, and the status line counts the dropped fields.
# `make`, and then `rastertime check`.
KIT ?= ../../../kit
GAME = overrun
SOURCES = ../frame-loop/frame_loop.s
CONSTANTS = ACTORS=84
include $(KIT)/vectrex/game.mk
