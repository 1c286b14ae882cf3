# Build Rastertime first. Then `make`, and `rastertime check`. The disc is build/playstation/timers.cue.
KIT ?= ../../kit
ART ?= ../../build/rastertime-art
PYTHON ?= python3
GAME = timers
MACHINES = playstation
SOURCES = timers.c
DISC_FILES = $(BUILD)/art/ball.tim
include $(KIT)/kit.mk

$(BUILD)/art/ball.tim: draw.py
	mkdir -p $(@D) && $(PYTHON) draw.py $@
