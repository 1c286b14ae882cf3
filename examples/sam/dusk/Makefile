# Build Rastertime first. Then `make`, and `rastertime check`.
KIT ?= ../../../kit
ART ?= ../../../build/rastertime-art
PYTHON ?= python3
GAME = dusk
MACHINES = sam
SOURCES = dusk.c
LEVEL = $(BUILD)/art/level.tmx
LEVEL_FLAGS = --sprites $(BUILD)/art/sprites.png --quiet
include $(KIT)/kit.mk

$(LEVEL): draw.py
	$(PYTHON) draw.py $(@D)
