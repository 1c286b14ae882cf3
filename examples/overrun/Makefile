# `make` builds for every machine, and `make c64` for one. Then run `rastertime check`.
KIT ?= ../../kit
GAME = overrun
SOURCES = overrun.c
DEPENDS = ../frame-loop/frame_loop.c
FLAGS_c64 = -DACTORS=53
FLAGS_gameboy = -DACTORS=230
FLAGS_playstation = -DACTORS=42000
FLAGS_sam = -DACTORS=560
include $(KIT)/kit.mk
