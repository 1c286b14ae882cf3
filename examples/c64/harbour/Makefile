# `make`, then `rastertime check`.
KIT ?= ../../../kit
GAME = harbour
MACHINES = c64
SOURCES = harbour.c art.c
include $(KIT)/kit.mk
