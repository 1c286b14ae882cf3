# Builds a Vectrex game in assembly with the kit. A game's Makefile sets these, and then includes
# this file:
#
#   KIT         the kit's folder
#   GAME        the cartridge's name
#   SOURCES     its files, in order. The first starts with the cartridge's header
#   CONSTANTS   NAME=VALUE for each equate to give them
#   SHAPES      lists of points, which ART, the command rastertime-art, turns into more sources
#   ASSEMBLER   asm80, which ASM80 runs, or lwasm
#
# `make` leaves build/GAME.bin, with its symbols. `make RELEASE=1` leaves the instruments out, and
# builds in build-release.

ASSEMBLER ?= asm80
ASM80 ?= $(firstword $(wildcard $(KIT)/../node_modules/.bin/asm80) asm80)
ART ?= $(firstword $(wildcard $(KIT)/../build/rastertime-art) rastertime-art)
BUILD ?= build$(if $(RELEASE),-release)
KIT_RAM ?= $$C880
MOST_BYTES ?= 32768

.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: clean FORCE

ifeq ($(ASSEMBLER),lwasm)
MACROS := lwasm.inc
INCLUDE := include
assemble = lwasm --6809 --raw --map=$(1:.bin=.map) -o $(1) $(2)
else
MACROS := asm80$(if $(RELEASE),_release).inc
INCLUDE := .include
LAST_LINE := .binto kit_end-1
assemble = $(ASM80) -m M6809 -t bin $(2) >/dev/null
endif

EQUATES := KIT_RAM=$(KIT_RAM) KIT_RELEASE=$(if $(RELEASE),1,0) $(CONSTANTS)
DRAWINGS := $(patsubst %,$(BUILD)/%.s,$(notdir $(SHAPES)))
PARTS := loop.s time.s draw.s $(if $(RELEASE),,bar.s status.s)
FILES := $(addprefix $(KIT)/vectrex/,kit.inc $(MACROS)) $(SOURCES) $(DRAWINGS) \
    $(addprefix $(KIT)/vectrex/,$(PARTS))

$(BUILD)/$(GAME).bin: $(BUILD)/$(GAME).a09 $(FILES)
	@rm -f $(@:.bin=.lst) $(@:.bin=.map)
	$(call assemble,$@,$<)
	@test $$(wc -c <$@) -le $(MOST_BYTES) || { echo "$@ is over $(MOST_BYTES) bytes" >&2; false; }

# The one file that the assembler is given. It is touched only when it changes.
$(BUILD)/$(GAME).a09: FORCE | $(BUILD)/.
	@{ printf '%s equ %s\n' $(patsubst %,'%',$(subst =, ,$(EQUATES))); \
	    printf ' %s\n' 'setdp $$D0' 'org 0'; \
	    printf ' $(INCLUDE) "%s"\n' $(abspath $(FILES)); \
	    printf 'kit_end:\n %s\n' '$(LAST_LINE)'; } >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

define drawing
$(BUILD)/$(notdir $(1)).s: $(1) | $(BUILD)/.
	$(ART) vectrex-shapes $$< $$@
endef
$(foreach shapes,$(SHAPES),$(eval $(call drawing,$(shapes))))

$(BUILD)/.:
	@mkdir -p $@

clean:
	rm -rf $(BUILD)
