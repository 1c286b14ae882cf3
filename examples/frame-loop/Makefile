# `make` builds for every machine, and `make c64` for one. Then run `rastertime check`.
KIT ?= ../../kit
GAME = frame-loop
SOURCES = frame_loop.c
FLAGS_c64 = -DACTORS=15
FLAGS_gameboy = -DACTORS=62
FLAGS_playstation = -DACTORS=12500
FLAGS_sam = -DACTORS=160
include $(KIT)/kit.mk
