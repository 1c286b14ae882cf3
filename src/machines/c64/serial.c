/* The drive's side of the serial bus, a bit at a time, for firmware and programs that work its
 * lines themselves. From Jim Butterfield's "How the VIC/64 Serial Bus Works".
 *
 * The drive keeps no time of its own: it holds each level until the processor has looked a few
 * times. So it is as quick as the other side can be, and never too quick. */
#include "machines/c64/c64.h"

enum { ATTENTION = 0x08, CLOCK = 0x10, DATA = 0x20 }; /* as CIA 2 pulls them */
enum { LOOKS = 4, LAST_BYTE_CYCLES = 200, LAST_STEP = 16 };

enum {
    IDLE,
    WITHDRAWS,    /* from a command for another device */
    AWAITS_CLOCK, /* as a listener, up to HEARS */
    AWAITS_TALKER,
    IS_READY,
    ANSWERS_LAST,
    HEARS,
    TURNS, /* as a talker */
    TAKES_CLOCK,
    OFFERS,
    SIGNALS_LAST,
    AWAITS_RELEASE,
    IS_SET,
    SENDS,
    AWAITS_ANSWER,
};

static void go(c64_wire *wire, unsigned phase, unsigned pulls)
{
    wire->phase = (uint8_t)phase;
    wire->pulls = (uint8_t)pulls;
    wire->looks = 0;
}

static void hear_bit(c64 *board, unsigned theirs, unsigned changes)
{
    c64_wire *wire = &board->state->drive.wire;
    if (changes & CLOCK && !(theirs & CLOCK)) {
        wire->byte = (uint8_t)(wire->byte >> 1 | (theirs & DATA ? 0 : 0x80));
        wire->step++;
    } else if (changes & CLOCK && wire->step == 8) {
        uint8_t status =
            (theirs & ATTENTION ? c64_command_drive : c64_send_to_drive)(board, wire->byte);
        go(wire, status & C64_ABSENT ? WITHDRAWS : AWAITS_TALKER, DATA);
    }
}

static void listen(c64 *board, unsigned theirs, unsigned changes)
{
    c64_wire *wire = &board->state->drive.wire;
    rt_cycle now = board->state->now;
    if (wire->phase == HEARS) {
        hear_bit(board, theirs, changes);
    } else if (wire->phase == WITHDRAWS && wire->looks >= LOOKS / 2) {
        go(wire, IDLE, 0);
    } else if (wire->phase == AWAITS_CLOCK && theirs & CLOCK) {
        go(wire, AWAITS_TALKER, DATA);
    } else if (wire->phase == AWAITS_TALKER && !(theirs & CLOCK)) {
        go(wire, IS_READY, 0);
        wire->last_byte_at = now + LAST_BYTE_CYCLES;
    } else if (wire->phase >= IS_READY && theirs & CLOCK) {
        go(wire, HEARS, 0);
        wire->step = 0;
    } else if (wire->phase == IS_READY && now >= wire->last_byte_at) {
        go(wire, ANSWERS_LAST, DATA);
    } else if (wire->phase == ANSWERS_LAST && wire->looks >= LOOKS) {
        go(wire, IS_READY, 0);
        wire->last_byte_at = RT_NEVER;
    }
}

static void send_step(c64_wire *wire, unsigned step)
{
    unsigned data = step < LAST_STEP && !(wire->byte >> step / 2 & 1) ? DATA : 0;
    wire->step = (uint8_t)step;
    go(wire, step == LAST_STEP ? AWAITS_ANSWER : SENDS, data | (step % 2 ? 0 : CLOCK));
}

static void talk(c64 *board, unsigned theirs)
{
    c64_wire *wire = &board->state->drive.wire;
    bool has_looked = wire->looks >= LOOKS;
    bool is_free = !(theirs & DATA);
    if (wire->phase == TURNS && !(theirs & CLOCK)) {
        go(wire, TAKES_CLOCK, CLOCK);
    } else if ((wire->phase == TAKES_CLOCK && has_looked) ||
               (wire->phase == AWAITS_ANSWER && !is_free)) {
        go(wire, OFFERS, 0);
    } else if (wire->phase == OFFERS && is_free) {
        uint8_t status = c64_receive_from_drive(board, &wire->byte);
        go(wire, status & C64_TIMED_OUT ? IDLE : status ? SIGNALS_LAST : IS_SET, 0);
    } else if (wire->phase == SIGNALS_LAST && !is_free) {
        go(wire, AWAITS_RELEASE, 0);
    } else if (wire->phase == AWAITS_RELEASE && is_free) {
        go(wire, IS_SET, 0);
    } else if (wire->phase == IS_SET && has_looked) {
        send_step(wire, 0);
    } else if (wire->phase == SENDS && has_looked) {
        send_step(wire, wire->step + 1U);
    }
}

void c64_run_wire(c64 *board, bool is_read)
{
    c64_drive *drive = &board->state->drive;
    c64_wire *wire = &drive->wire;
    unsigned theirs = cia_output(&board->state->cias[1], CIA_PORT_A) & (ATTENTION | CLOCK | DATA);
    unsigned changes = theirs ^ wire->theirs;
    wire->theirs = (uint8_t)theirs;
    if (changes & theirs & ATTENTION)
        go(wire, AWAITS_CLOCK, DATA);
    else if (changes & ATTENTION && !drive->listens)
        go(wire, drive->talks ? TURNS : IDLE, 0);
    if (wire->phase == IDLE)
        return;
    rt_spin_spoil(&board->spin);
    if (wire->phase <= HEARS)
        listen(board, theirs, changes);
    else
        talk(board, theirs);
    wire->looks += is_read && wire->looks < LOOKS;
}

uint8_t c64_wire_levels(const c64 *board)
{
    const c64_wire *wire = &board->state->drive.wire;
    return (uint8_t) ~(((wire->theirs | wire->pulls) & (CLOCK | DATA)) << 2);
}
