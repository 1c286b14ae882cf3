# The tools of the machines that use sdcc. PROCESSOR, ASSEMBLER, LAYOUT and `package` come first.
OBJECT := rel
compile = sdcc -m$(PROCESSOR) --debug $(INCLUDES) $(3) -c -o $(1) $(2)
assemble = $(ASSEMBLER) -g -I$(KIT)/$(MACHINE) -I$(KIT) -o $(1) $(2)
archive = sdar -rc $(1) $(2)
link = sdcc -m$(PROCESSOR) --debug --no-std-crt0 $(LAYOUT) -o $(1).ihx $(2) && $(call package,$(1))
