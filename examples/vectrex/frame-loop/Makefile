# `make`, and then `rastertime check`.
KIT ?= ../../../kit
GAME = frame-loop
SOURCES = frame_loop.s
CONSTANTS = ACTORS=18
include $(KIT)/vectrex/game.mk
