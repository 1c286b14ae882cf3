# `make`, then `rastertime check`.
KIT ?= ../../../kit
GAME = balloon
MACHINES = gameboy
SOURCES = balloon.c art.c
include $(KIT)/kit.mk
