"""Builds PlayStation programs from C, and runs them with no BIOS."""

from harness import ProductTest

FIELD = 566122
LINE = 2153

FLAGS = (
    "-march=mips1 -mabi=32 -mfp32 -msoft-float -fno-pic -mno-abicalls -G0 -ffreestanding -nostdlib "
    "-static -O1 -g -fno-inline -Wl,-T,game.ld,--build-id=none,--no-warn-rwx-segments"
).split()

LAYOUT = """
ENTRY(start)
SECTIONS {
    . = 0x80010000;
    .text : { *(.text*) *(.rodata*) *(.data*) *(.bss*) *(COMMON) . = ALIGN(2048); }
    /DISCARD/ : { *(.MIPS.abiflags) *(.reginfo) }
}
"""

# `take_interrupts` takes the vector from the kernel. Its handler counts `blanks`, and calls
# `on_interrupt` if that is set.
START = r"""
typedef unsigned int u32;
#define IO(offset) (*(volatile u32 *)(0x1F801000 + (offset)))
#define I_STAT IO(0x70)
#define I_MASK IO(0x74)
#define DMA(channel, index) IO(0x80 + 16 * (channel) + 4 * (index))
#define DPCR IO(0xF0)
#define DICR IO(0xF4)
#define COUNTER(number, index) IO(0x100 + 16 * (number) + 4 * (index))
#define GP0 IO(0x810)
#define GP1 IO(0x814)
#define SET_STATUS(value) __asm__ volatile("mtc0 %0, $12; nop" : : "r"(value) : "memory")

volatile u32 blanks;
void (*on_interrupt)(u32 requests);
void vector(void);

void serve(void)
{
    u32 requests = I_STAT & I_MASK;
    I_STAT = ~requests;
    if (requests & 1)
        blanks++;
    if (on_interrupt)
        on_interrupt(requests);
}

__asm__(".text; .set push; .set noat; .set noreorder\n"
        ".globl start; .type start, @function; start: la $sp, 0x801FFF00; jal main; nop\n"
        "1: b 1b; nop\n"
        ".globl vector; .type vector, @function; vector: addiu $sp, -160\n"
        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,24,25,31; sw $\\n, 16+4*\\n($sp); .endr\n"
        "mfhi $k0; mflo $k1; sw $k0, 144($sp); jal serve; sw $k1, 148($sp)\n"
        "lw $k0, 144($sp); lw $k1, 148($sp); mthi $k0; mtlo $k1\n"
        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,24,25,31; lw $\\n, 16+4*\\n($sp); .endr\n"
        "mfc0 $k0, $14; addiu $sp, 160; jr $k0; rfe\n"
        ".set pop");

void take_interrupts(u32 mask)
{
    volatile u32 *code = (u32 *)0x80000080;
    code[0] = 0x08000000 | ((u32)vector >> 2 & 0x3FFFFFF);
    code[1] = 0;
    GP1 = 0x03000000;
    I_STAT = 0;
    I_MASK = mask;
    SET_STATUS(0x40000401);
}

void vsync(void)
{
    u32 seen = blanks;
    while (blanks == seen)
        (void)*(volatile u32 *)0xBFC00000; /* slow, so that there are fewer passes to run */
}

/* Takes about this many cycles. Most go on dividing, which is quick to emulate. */
void work(u32 cycles)
{
    __asm__ volatile(".set push; .set noreorder; b 2f; nop; 1: divu $0, %0, %0; mflo $0\n"
                     "2: sltiu $8, %0, 82; beqz $8, 1b; addiu %0, -41; addiu %0, 41; srl %0, 1\n"
                     "3: bnez %0, 3b; addiu %0, -1; .set pop"
                     : "+r"(cycles) : : "$8", "hi", "lo");
}
"""


class PlayStationTest(ProductTest):
    program = "game.exe"

    def build(self, source, header=(), symbols=True):
        """Makes `game.exe`, with `game.elf` beside it."""
        self.write("game.ld", LAYOUT)
        self.write("game.c", START + '#line 1 "game.c"\n' + source + "\n")
        self.tool("mipsel-linux-gnu-gcc", *FLAGS, "-o", "game.elf", "game.c")
        self.tool("mipsel-linux-gnu-objcopy", "-O", "binary", "game.elf", "game.bin")
        code = (self.folder / "game.bin").read_bytes()
        entry = (self.folder / "game.elf").read_bytes()[24:28]
        words = b"".join(word.to_bytes(4, "little") for word in (0, 0x80010000, len(code)))
        self.write(
            "game.exe", (b"PS-X EXE".ljust(16, b"\0") + entry + words).ljust(2048, b"\0") + code
        )
        if not symbols:
            (self.folder / "game.elf").unlink()

    def result(self, *options, fields=20, status=0):
        return super().result("--firmware", "none", *options, fields=fields, status=status)
