# The Game Boy, with sdcc: a 32K cartridge that uses colour where there is any.
EXTENSION := gb
PROCESSOR := sm83
ASSEMBLER := sdasgb
LAYOUT := --code-loc 0x150 --data-loc 0xC000
STACK := 0xE000
CARTRIDGE ?= -yc
package = makebin -Z $(CARTRIDGE) $(1).ihx $(1).gb
include $(KIT)/sdcc.mk
