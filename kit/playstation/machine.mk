# The PlayStation, with gcc: a PS-EXE, and an ELF file for its symbols. Debian's libgcc is for a later
# processor, and is not linked.
EXTENSION := exe
OBJECT := o
CROSS ?= mipsel-linux-gnu-
PROCESSOR := -march=mips1 -mabi=32 -mfp32 -msoft-float -fno-pic -mno-abicalls -G0
# These keep gcc from copying a call of the wait, which the profiler would take for two scenes.
OPTIMISE := -O2 -fno-thread-jumps -freorder-blocks-algorithm=simple
compile = $(CROSS)gcc $(PROCESSOR) -ffreestanding -fno-stack-protector -ffunction-sections \
    -fdata-sections $(OPTIMISE) -g $(INCLUDES) $(3) -c -o $(1) $(2)
assemble = $(CROSS)gcc $(PROCESSOR) -g -I$(KIT)/playstation -c -o $(1) $(2)
archive = $(CROSS)ar rcs $(1) $(2)
link = $(CROSS)ld -T $(KIT)/playstation/exe.ld --gc-sections -o $(1).elf $(2) && \
    $(CROSS)objcopy -O binary --set-section-flags .header=alloc,load $(1).elf $(1).exe
ifdef DISC_FILES
include $(KIT)/playstation/disc.mk
endif
