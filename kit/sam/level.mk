# Puts a level for the scroller in the program. A game's Makefile sets:
#
#   LEVEL         the Tiled map
#   LEVEL_FLAGS   options for `rastertime-art sam-level`
#   LEVEL_ART     files that it is also made from, if they are not in LEVEL_FLAGS or the map's folder
#   ART           that command
#
# The file is the game's 32K, the scroller's code from $E000 to $E6FF, and then the level.
ART ?= rastertime-art

$(OUT)/$(GAME).sbt: | $(OUT)/level.bin
$(OUT)/level.bin: $(LEVEL) $(LEVEL_ART) $(firstword $(MAKEFILE_LIST)) \
    $(wildcard $(LEVEL_FLAGS) $(addprefix $(dir $(LEVEL)),*.png *.tsx *.tsj)) | $(OUT)/.
	$(ART) sam-level $(LEVEL) $@ $(LEVEL_FLAGS)

DEPENDS += $(OUT)/level.bin
package = makebin -s 59136 $(1).ihx $(1).all && \
    { head -c 32768 $(1).all && tail -c 1792 $(1).all && cat $(OUT)/level.bin; } >$(1).sbt
