# The SAM Coupé, with sdcc: one CODE file, with 24K for code and 8K for variables and the stack.
EXTENSION := sbt
PROCESSOR := z80
ASSEMBLER := sdasz80
LAYOUT ?= --code-loc 0x70 --data-loc 0x6000
STACK ?= 0x8000
package = $(call require,$(1),$$(grep -c 'DEF _kit_draw_level ' $(1).noi) == 0,the scroller needs a LEVEL) && \
    makebin -p $(1).ihx $(1).sbt
include $(KIT)/sdcc.mk
ifdef LEVEL
include $(KIT)/sam/level.mk
endif
