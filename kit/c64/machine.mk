# The Commodore 64, with cc65.
EXTENSION := prg
OBJECT := o
KIT_FLAGS := --static-locals
compile = cc65 -t c64 -g -O $(INCLUDES) $(3) -o $(1:.o=.s) $(2) && $(call assemble,$(1),$(1:.o=.s))
assemble = ca65 -t c64 -g -I $(KIT)/c64 -o $(1) $(2)
archive = ar65 r $(1) $(2)
link = ld65 -t c64 -u __STARTUP__ --dbgfile $(1).dbg -Ln $(1).lbl -m $(1).map -o $(1).prg $(2) c64.lib
