"""Guest programs that would exhaust a careless profiler, as (the test's class, its source)."""

import games
from c64_harness import OPEN_ROMS, C64Test
from harness import ProductTest
from playstation_harness import PlayStationTest
from sam_harness import SamTest
from vectrex_harness import VectrexTest

RANDOM = (
    "u32 seed = 1; static inline u32 random(void) { return (seed = seed * 69069 + 1) >> 16; }\n"
)
BRANCHES = "void a(u32), b(u32);\n" + "".join(
    f"void {name}(u32 depth) {{ if (depth) (random() & 1 ? a : b)(depth - 1); blanks++; }}\n"
    for name in "ab"
)
PRINTF = 'asm(".text; print: li $t1, 0x3F; li $t2, 0xA0; jr $t2"); void print(const char *, ...);\n'
SEND = "DPCR = 0x0BBBBBBB; GP1 = 0x04000002; DMA(2, 0) = (u32)list; DMA(2, 2) = 0x01000401;"

NO_RETURN = """
main::  ld a, #5
        ldh (7), a
        ld a, #0xE0
        ldh (6), a
        enable 4
on_timer::
        ld sp, #0xDFF0
        ei
1$:     halt
        jr 1$"""

OPTIONS = {
    ProductTest: "--fields 100",
    C64Test: f"--fields 100 --firmware {OPEN_ROMS}",
    SamTest: "--fields 100 --firmware none --machine sam --load 8000",
    VectrexTest: "--fields 100 --firmware none",
    PlayStationTest: "--fields 6 --firmware none",
}


def playstation(body, before=""):
    return PlayStationTest, f"{RANDOM}{before}void main(void) {{ {body} }}"


GUESTS = {
    "new call paths": playstation("for (;;) a(60);", BRANCHES),
    "endless printf": playstation('for (;;) print("%d\\n", seed++);', PRINTF),
    "a vast printf": playstation('for (;;) print("%2000000000d", 1);', PRINTF),
    "rewritten code": playstation(
        "volatile u32 *code = (u32 *)0x80100000; code[1] = 0x03E00008;"
        "for (;;) { code[0] = 0x24020000 | random(); ((void (*)(void))code)(); }"
    ),
    "rewritten loops": playstation(
        "for (;;) { volatile u32 *code = (u32 *)0x80100000 + random() * 2;"
        "code[0] = 0x1400FFFF - (random() & 255); code[1] = 0; code[2] = 0x03E00008; code[3] = 0;"
        "((void (*)(void))code)(); }"
    ),
    "an empty list in a ring": playstation(
        f"list[0] = (u32)list & 0xFFFFFF; {SEND} for (;;) ;", "volatile u32 list[1];"
    ),
    "fills in a ring": playstation(
        f"list[0] = (u32)list & 0xFFFFFF | 3 << 24; {SEND} for (;;) ;",
        "volatile u32 list[] = {0, 0x62FFFFFF, 0, 0x1FF03FF};",
    ),
    "a flood of commands": playstation("for (;;) { GP0 = 0x62FFFFFF; GP0 = 0; GP0 = 0x1FF03FF; }"),
    "a crash in a transfer of 16 GiB": playstation(
        "DPCR = 0x0BBBBBBB; GP1 = 0x04000003; DMA(2, 1) = 0; DMA(2, 2) = 0x01000200; for (;;) ;"
    ),
    "endless transfers": playstation(
        "DPCR = 0x0BBBBBBB; for (;;) { DMA(6, 0) = 0x1FFFFC - 0x1000; DMA(6, 1) = 0;"
        "DMA(6, 2) = 0x11000002; }"
    ),
    "short waits": playstation("for (;;) { while (!(GP1 & 1 << 26)) ; seed++; }"),
    "short waits for the beam": playstation(
        "for (;;) { u32 seen = COUNTER(2, 0); while (COUNTER(2, 0) == seen) ; seed++; }"
    ),
    "a storm of interrupts": playstation(
        "take_interrupts(0x41); COUNTER(2, 2) = 400; COUNTER(2, 1) = 0x58; for (;;) vsync();"
    ),
    "frame waits that fall through": playstation(
        "take_interrupts(1); vsync(); for (;;) { while (!blanks) ; seed++; }"
    ),
    "handlers that never return": playstation(
        (
            "on_interrupt = again; COUNTER(2, 2) = 900; COUNTER(2, 1) = 0x58;"
            " take_interrupts(0x40);for (;;) ;"
        ),
        'void again(u32 requests) { asm("la $sp, 0x801FFF00"); SET_STATUS(0x401); for (;;) ; }',
    ),
    "Game Boy: halts that fall through": (
        ProductTest,
        "main:: enable 1\n di\n1$: halt\n nop\n call 2$\n jr 1$\n2$: ret",
    ),
    "a crash after busy fields": playstation(
        "void (*volatile go)(void) = (void *)0x1F900000; work(2500000); go();"
    ),
    "Game Boy: short waits": (
        ProductTest,
        "main:: ldh a, (0x41)\n and #3\n jr nz, main\n inc b\n jr main",
    ),
    "Game Boy: endless messages": (ProductTest, f"main:: {games.message('%A%')}\n jr main"),
    "Game Boy: new call paths": (
        ProductTest,
        "main:: ld c, #40\n call one\n jr main\n"
        + "".join(
            f"{name}:: dec c\n ret z\n ldh a, (4)\n add b\n rrca\n ld b, a\n jr c, 1$\n"
            " call one\n ret\n1$: call two\n ret\n"
            for name in ("one", "two")
        ),
    ),
    "C64: rewritten code": (
        C64Test,
        "main sei\n- inc $d020\n lda op\n eor #$20\n sta op\nop bne +\n+ jmp -",
    ),
    "SAM: paging": (SamTest, "main: inc a\n and 31\n out (HMPR), a\n out (VMPR), a\n jr main"),
    "Vectrex: short periods": (
        VectrexTest,
        "main: ldd #$1000 / std <T2LOW / lda #$20 / again: bita <IFR / beq again / bra main",
    ),
}
