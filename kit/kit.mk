# Builds a game with the kit. A game's Makefile sets these, and then includes this file:
#
#   KIT        the kit's folder
#   GAME       the program's name
#   SOURCES    its C and assembly files; SOURCES_c64 and the like add to them for one machine
#   FLAGS      for the C compiler; FLAGS_c64 and the like too
#   MACHINES   what plain `make` builds for; all that have a C compiler here, if it is not set
#
# `make c64` leaves build/c64/GAME.prg, with its symbols. `make RELEASE=1` leaves the instruments
# out, and builds in build-release. Each machine's tools are in its folder's machine.mk.

MACHINES ?= $(patsubst $(KIT)/%/machine.mk,%,$(wildcard $(KIT)/*/machine.mk))
BUILD ?= build$(if $(RELEASE),-release)
LIBRARIES ?= $(BUILD)

.DELETE_ON_ERROR:
.SUFFIXES:

ifndef MACHINE

.PHONY: all clean $(MACHINES)
all: $(MACHINES)
$(MACHINES):
	@$(MAKE) --no-print-directory -f $(firstword $(MAKEFILE_LIST)) MACHINE=$@
clean:
	rm -rf $(BUILD)

else

OUT := $(BUILD)/$(MACHINE)
KIT_OUT := $(LIBRARIES)/$(MACHINE)/kit
LIBRARY := $(KIT_OUT)/kit.lib
INCLUDES := -I$(KIT) -I$(KIT)/$(MACHINE)
GAME_FLAGS := $(if $(RELEASE),-DKIT_RELEASE) $(FLAGS) $(FLAGS_$(MACHINE))
GAME_SOURCES := $(SOURCES) $(SOURCES_$(MACHINE))
KIT_SOURCES := $(wildcard $(KIT)/shared/*.c $(KIT)/$(MACHINE)/*.[cs])
KIT_HEADERS := $(wildcard $(KIT)/*.h $(KIT)/$(MACHINE)/*.h $(KIT)/$(MACHINE)/*.inc)

include $(KIT)/$(MACHINE)/machine.mk

# objects FOLDER, SOURCES
objects = $(patsubst %,$(1)/%.$(OBJECT),$(notdir $(basename $(2))))

# rule FOLDER, SOURCE, FLAGS, what else it depends on
define rule
$(call objects,$(1),$(2)): $(2) $(KIT_HEADERS) $(4) | $(1)/.
	$(if $(filter %.c,$(2)),$$(call compile,$$@,$$<,$(3)),$$(call assemble,$$@,$$<))
endef

START := $(call objects,$(KIT_OUT),$(filter %/crt0.s,$(KIT_SOURCES)))

$(OUT)/$(GAME).$(EXTENSION): $(START) $(call objects,$(OUT),$(GAME_SOURCES)) $(LIBRARY)
	$(call link,$(basename $@),$^)

$(LIBRARY): $(filter-out $(START),$(call objects,$(KIT_OUT),$(KIT_SOURCES)))
	@rm -f $@
	$(call archive,$@,$^)

$(foreach source,$(KIT_SOURCES),$(eval $(call rule,$(KIT_OUT),$(source),$(KIT_FLAGS),)))
$(foreach source,$(GAME_SOURCES),$(eval $(call rule,$(OUT),$(source),$$(GAME_FLAGS),\
    $(OUT)/flags $(wildcard $(dir $(source))*.h) $(DEPENDS))))

# It changes when the flags do.
$(OUT)/flags: FORCE | $(OUT)/.
	@echo '$(GAME_FLAGS)' | cmp -s - $@ || echo '$(GAME_FLAGS)' >$@

$(OUT)/. $(KIT_OUT)/.:
	@mkdir -p $@

.PHONY: FORCE

endif
