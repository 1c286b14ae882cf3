# Build Rastertime first. Then `make`, and `rastertime check`.
KIT ?= ../../../kit
GAME = fleet
SOURCES = fleet.s
SHAPES = shapes.txt
include $(KIT)/vectrex/game.mk
