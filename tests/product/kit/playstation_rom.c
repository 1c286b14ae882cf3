/* Enough of a BIOS for Beetle to run the kit: it starts PROGRAM, in the video MODE, and has the
 * exception chains. Any file that is opened is FILE, and no pad is ever read. */
#define WORD(address) (*(volatile unsigned *)(address))

enum { PRIORITIES = 4, INTERRUPTS_ON = 0x404, SYSCALL = 8 };
enum { ENTRY = 4, LOAD_ADDRESS = 6, LOAD_BYTES = 7, STACK = 12, HEADER_WORDS = 512 };

typedef struct handler {
    struct handler *next;
    void (*second)(int);
    int (*first)(void);
} handler;

extern const unsigned program[], file[], file_end[];
void exception(void), table_call(void);

static handler *chains[PRIORITIES];
static unsigned control_block[11];

__asm__(".section .text.reset; .set push; .set noreorder; .set noat\n"
        "reset: li $sp, 0x8000F000; j boot; nop\n"
        ".macro registers op; .irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,24,25,31\n"
        "\\op $\\n, 16+4*\\n($sp); .endr; .endm\n"
        "exception: addiu $sp, -160; registers sw; mfhi $k0; mflo $k1; sw $k0, 144($sp)\n"
        "sw $k1, 148($sp); mfc0 $a1, $13; mfc0 $a2, $14; jal serve; nop; move $k0, $v0\n"
        "lw $v0, 144($sp); lw $v1, 148($sp); mthi $v0; mtlo $v1\n"
        "registers lw; addiu $sp, 160; jr $k0; rfe\n"
        "table_call: j call; or $a3, $t1, $zero\n"
        ".set pop; .section .rodata; .balign 4; program: .incbin \"" PROGRAM "\"\n"
        "file: .incbin \"" FILE "\"; file_end: .text");

/* Returns where to go on. */
unsigned serve(unsigned argument, unsigned cause, unsigned place)
{
    if ((cause >> 2 & 31) == SYSCALL) {
        unsigned status;
        __asm__ volatile("mfc0 %0, $12; nop" : "=r"(status));
        status = argument == 2 ? status | INTERRUPTS_ON : status & ~INTERRUPTS_ON;
        __asm__ volatile("mtc0 %0, $12; nop" : : "r"(status));
        return place + 4;
    }
    for (int priority = 0; priority < PRIORITIES; ++priority)
        for (handler *each = chains[priority]; each; each = each->next)
            each->first();
    return place;
}

static void copy(unsigned *to, const unsigned *from, unsigned bytes)
{
    for (unsigned word = 0; word < (bytes + 3) / 4; ++word)
        to[word] = from[word];
}

int call(unsigned first, void *second, unsigned third, unsigned number)
{
    enum { ENQUEUE = 0x02, READ = 0x34 };
    (void)third;
    if (number == ENQUEUE) {
        ((handler *)second)->next = chains[first];
        chains[first] = second;
    } else if (number == READ) {
        copy(second, file, control_block[8]);
        return (int)control_block[8];
    }
    return 0;
}

static void set_vector(unsigned address, void (*routine)(void))
{
    WORD(address) = 0x3C1A0000 | (unsigned)routine >> 16;          /* lui k0 */
    WORD(address + 4) = 0x375A0000 | ((unsigned)routine & 0xFFFF); /* ori k0 */
    WORD(address + 8) = 0x03400008;                                /* jr k0 */
    WORD(address + 12) = 0;
}

void boot(void)
{
    __asm__ volatile("mtc0 $0, $12; nop");
    WORD(0xFFFE0130) = 0x0001E988; /* the cache */
    for (int priority = 0; priority < PRIORITIES; ++priority)
        chains[priority] = 0;
    set_vector(0xA0000080, exception);
    set_vector(0xA00000B0, table_call);
    set_vector(0xA00000C0, table_call);
    control_block[8] = (const char *)file_end - (const char *)file;
    WORD(0xA0000140) = (unsigned)control_block;
    copy((unsigned *)program[LOAD_ADDRESS], program + HEADER_WORDS, program[LOAD_BYTES]);
    WORD(0x1F801814) = 0x08000000 | MODE;
    __asm__ volatile("move $sp, %0; jr %1" : : "r"(program[STACK]), "r"(program[ENTRY]));
}
