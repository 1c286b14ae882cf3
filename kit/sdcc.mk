# The tools of the machines that use sdcc. PROCESSOR, ASSEMBLER, LAYOUT, STACK and `package` come first.
OBJECT := rel
compile = sdcc -m$(PROCESSOR) --debug $(INCLUDES) $(3) -c -o $(1) $(2)
assemble = $(ASSEMBLER) -g -I$(KIT)/$(MACHINE) -I$(KIT) -o $(1) $(2)
archive = sdar -rc $(1) $(2)
link = sdcc -m$(PROCESSOR) --debug --no-std-crt0 $(LAYOUT) -o $(1).ihx $(2) && $(call check,$(1)) && \
    $(call package,$(1))

# sdcc's linker lets areas overlap. The stack is left at least 256 bytes.
start_of = $$(sed -n 's/^DEF s__$(2) //p' $(1).noi)
require = { [ $$(($(2))) = 1 ] || { echo "$(1): $(3)" >&2; false; }; }
check = $(call require,$(1),$(call start_of,$(1),GSFINAL) < $(call start_of,$(1),DATA),the code runs into the variables) && \
    $(call require,$(1),$(call start_of,$(1),HEAP) + 256 <= $(STACK),the variables run into the stack)
