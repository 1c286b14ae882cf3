/* The kernel's pads and memory cards. It reads them in each vertical blank: a digital pad in port
 * 1, and nothing in port 2 or in either card slot. */
#include "machines/playstation/kernel.h"

enum {
    BUFFERS = PS_PAD_VARIABLES, /* the address of each port's */
    BUTTON_WORD = BUFFERS + 8,  /* where PAD_dr puts its result */
    LAST_SLOT = BUTTON_WORD + 4,
    CARDS_STARTED = LAST_SLOT + 4,
    TELLS_FILES = CARDS_STARTED + 4, /* a word for each slot */
    FIND_MODE = TELLS_FILES + 8,
    OWN_BUFFERS = FIND_MODE + 4,
};

enum { PORTS = 2, PRIORITY = 2, DIGITAL_PAD = 0x41, NO_PAD = 0xFF, BUFFER_BYTES = 0x22 };
enum { CARD_READY = 1, CARD_READING = 2, CARD_WRITING = 4, CARD_ASKING = 8, CARD_TIMED_OUT = 0x11 };
enum { LAST_CARD_SECTOR = 0x400, TIME_OUT = 0x100 };

/* Five bytes from the pad at 250 kHz, the pauses around them, and giving up on port 2. */
enum { PAD_CYCLES = 12000, CARD_CYCLES = 3000 };

/* Distances from B(5Bh) that libraries know. */
enum { ACKNOWLEDGES = 0x62C, SETS_OUTPUT = 0x7A0, ENABLES = 0x884, DISABLES = 0x894 };

#define CARD_EVENT 0xF0000011U
#define CARD_FILE_EVENT 0xF4000001U

static uint32_t buttons_of(ps_request *request, unsigned port)
{
    uint32_t buffer = OWN_BUFFERS + port * PS_PAD_BYTES;
    if (ps_get_byte(request, buffer) || ps_get_byte(request, buffer + 1) != DIGITAL_PAD)
        return UINT16_MAX;
    return (uint32_t)ps_get_byte(request, buffer + 2) << 8 | ps_get_byte(request, buffer + 3);
}

static uint32_t report_buttons(ps_request *request)
{
    ps *board = request->board;
    uint32_t buttons = buttons_of(request, 1) << 16 | buttons_of(request, 0);
    /* As the original does, it stores them at address 0 if it has been given no other. */
    ps_set(request, ps_get(request, BUTTON_WORD), buttons);
    if (!board->state.watch.depth)
        board->machine.observer->polled = board->state.now;
    return buttons;
}

static void read_pads(ps_request *request)
{
    uint32_t first = ps_get(request, BUFFERS);
    uint32_t second = ps_get(request, BUFFERS + R3000_WORD);
    ps_serial *ports = request->board->state.serial;
    ps_pads_hold(ports, (uint32_t)request->board->state.buttons.words[0]);
    uint32_t released = ~(uint32_t)ports->held;
    const uint8_t answer[] = {0, DIGITAL_PAD, (uint8_t)released, (uint8_t)(released >> 8)};
    for (uint32_t i = 0; first && i < sizeof answer; i++)
        ps_set_byte(request, first + i, answer[i]);
    if (second)
        ps_set_byte(request, second, NO_PAD);
    if (ps_get(request, BUTTON_WORD))
        report_buttons(request);
    request->cycles += PAD_CYCLES;
}

static uint32_t status_of(uint32_t slot)
{
    return PS_CARD_STATUS + slot % PORTS * R3000_WORD;
}

/* The slots take turns, a field each. */
static uint32_t serve_cards(ps_request *request)
{
    uint32_t slot = !ps_get(request, LAST_SLOT);
    if (!ps_get(request, CARDS_STARTED))
        return 0;
    ps_set(request, LAST_SLOT, slot);
    if (ps_get(request, status_of(slot)) & CARD_READY)
        return 0;
    ps_set(request, status_of(slot), CARD_TIMED_OUT);
    request->cycles += CARD_CYCLES;
    return ps_deliver(request, CARD_EVENT, TIME_OUT);
}

static uint32_t serve_blank(ps_request *request)
{
    enum { READ, LOOK_AT_CARDS, TELL_FILES };
    switch (request->phase) {
    case READ:
        if (ps_get(request, PS_PADS_ENABLED))
            read_pads(request);
        return ps_call_out(request, PS_PATCHED_CODE + ACKNOWLEDGES, 0, 0, 0);
    case LOOK_AT_CARDS:
        return serve_cards(request);
    case TELL_FILES:
        return ps_get(request, TELLS_FILES + ps_get(request, LAST_SLOT) % PORTS * R3000_WORD)
                   ? ps_deliver(request, CARD_FILE_EVENT, TIME_OUT)
                   : 0;
    default:
        return 0;
    }
}

static uint32_t init_pads(ps_request *request)
{
    for (unsigned port = 0; port < PORTS; port++) {
        uint32_t buffer = request->a[(size_t)2 * port];
        uint32_t bytes = buffer ? request->a[2 * port + 1] : 0;
        ps_set(request, BUFFERS + port * R3000_WORD, buffer);
        ps_fill(request, buffer, 0, bytes);
        request->cycles += (uint64_t)bytes * PS_FILL_CYCLES;
    }
    ps_set(request, BUTTON_WORD, 0);
    ps_set(request, PS_PADS_ENABLED, true);
    return 1;
}

static uint32_t start_pads(ps_request *request)
{
    enum { VBLANK_CLEARS = PS_COUNTER_CLEARS + 3 * R3000_WORD };
    ps_enqueue(request, PRIORITY, PS_ELEMENT_PADS, "test_request", "PadCardIrq");
    ps_set(request, PS_I_STAT, ~(1U << PS_IRQ_VBLANK));
    ps_mask_interrupts(request, 1U << PS_IRQ_VBLANK, 0);
    ps_set(request, PS_PAD_CLEARS, true);
    ps_set(request, VBLANK_CLEARS, false);
    ps_enable_interrupts(request);
    return 1;
}

static uint32_t stop_pads(ps_request *request)
{
    enum { VBLANK_CLEARS = PS_COUNTER_CLEARS + 3 * R3000_WORD };
    ps_dequeue(request, PRIORITY, PS_ELEMENT_PADS);
    ps_set(request, VBLANK_CLEARS, true);
    ps_set(request, CARDS_STARTED, false);
    return 1;
}

static uint32_t init_own_buffers(ps_request *request)
{
    enum { TYPE = 0x20000000 };
    uint32_t button_word = request->a[1];
    if (request->a[0] - TYPE > 1)
        return 0;
    memcpy(request->a,
           (const uint32_t[]){OWN_BUFFERS, BUFFER_BYTES, OWN_BUFFERS + PS_PAD_BYTES, BUFFER_BYTES},
           sizeof request->a);
    init_pads(request);
    start_pads(request);
    ps_set(request, BUTTON_WORD, button_word);
    return 2;
}

/* Cards */

void ps_start_cards(ps_request *request)
{
    for (unsigned slot = 0; slot < PORTS; slot++)
        ps_set(request, status_of(slot), CARD_READY);
}

static uint32_t init_cards(ps_request *request)
{
    ps_start_cards(request);
    ps_set(request, PS_PADS_ENABLED, request->a[0]);
    return 1;
}

static uint32_t start_cards(ps_request *request)
{
    ps_set(request, CARDS_STARTED, true);
    return start_pads(request);
}

static uint32_t ask_card(ps_request *request, uint32_t port, uint32_t status, bool tells_files)
{
    static const uint16_t outcomes[] = {4, TIME_OUT, 0x2000, 0x8000};
    uint32_t slot = port >> 4 & 1;
    if (!(ps_get(request, status_of(slot)) & CARD_READY))
        return 0;
    for (size_t i = 0; i < RT_COUNT(outcomes); i++) {
        ps_undeliver(request, CARD_EVENT, outcomes[i]);
        ps_undeliver(request, CARD_FILE_EVENT, outcomes[i]);
    }
    ps_set(request, status_of(slot), status);
    ps_set(request, TELLS_FILES + slot * R3000_WORD, tells_files);
    return 1;
}

uint32_t ps_await_card(ps_request *request, uint32_t port)
{
    const ps_state *state = &request->board->state;
    if (!ps_get(request, CARDS_STARTED) || !(state->cpu.control[R3000_SR] & R3000_SR_ENABLE) ||
        !(state->interrupts.mask & 1U << PS_IRQ_VBLANK))
        return 0;
    ask_card(request, port, CARD_READING, false);
    return ps_call_out(request, ps_routine_address(request->board, "_card_wait"), port >> 4 & 1, 0,
                       0);
}

static uint32_t read_directories(ps_request *request)
{
    return request->phase < PORTS ? ps_await_card(request, request->phase << 4) : 0;
}

static uint32_t ask_for_files(ps_request *request)
{
    return ask_card(request, request->a[0], CARD_ASKING, true);
}

static uint32_t ask_for_status(ps_request *request)
{
    return ask_card(request, request->a[0], CARD_ASKING, false);
}

static uint32_t read_card(ps_request *request)
{
    return request->a[1] <= LAST_CARD_SECTOR &&
           ask_card(request, request->a[0], CARD_READING, false);
}

static uint32_t write_card(ps_request *request)
{
    return request->a[1] <= LAST_CARD_SECTOR &&
           ask_card(request, request->a[0], CARD_WRITING, false);
}

static uint32_t last_port(ps_request *request)
{
    return ps_get(request, LAST_SLOT) << 4;
}

static uint32_t set_find_mode(ps_request *request)
{
    ps_set(request, FIND_MODE, request->a[0]);
    return 0;
}

static uint32_t find_mode(ps_request *request)
{
    return ps_get(request, FIND_MODE);
}

const ps_routine ps_pad_routines[] = {
    {"PadCardIrq", {0}, serve_blank, 20, .calls_out = true},
    {"InitPAD", {0xB12}, init_pads, .cycles = 3000},
    {"StartPAD", {0xB13}, start_pads, .cycles = 400},
    {"StopPAD", {0xB14}, stop_pads, .cycles = 100},
    {"PAD_init", {0xB15}, init_own_buffers, .cycles = 10000},
    {"PAD_dr", {0xB16}, report_buttons, .cycles = 120},
    {"ChangeClearPAD",
     {0xB5B},
     .at = PS_PATCHED_CODE,
     .code = "lw v0,pad_clears(zero); jr ra; sw a0,pad_clears(zero);"},
    /* A library turns it off by wiping its first nine words. */
    {"acknowledge_blank", .at = PS_PATCHED_CODE + ACKNOWLEDGES,
     .code = "lw t0,pad_clears(zero); lui t1,io; beqz t0,done; li t0,-2; sw t0,i_stat(t1);"
             "nop; nop; nop; nop; done: jr ra; nop;"},
    /* A digital pad has no motor. */
    {"SetPadOutput", .at = PS_PATCHED_CODE + SETS_OUTPUT, .code = "jr ra; nop;"},
    {"SetPadEnableFlag", .at = PS_PATCHED_CODE + ENABLES,
     .code = "li t0,1; jr ra; sw t0,pads_enabled(zero);"},
    {"ClearPadEnableFlag", .at = PS_PATCHED_CODE + DISABLES,
     .code = "jr ra; sw zero,pads_enabled(zero);"},
    {"InitCARD", {0xB4A}, init_cards, .cycles = 6000},
    {"StartCARD", {0xB4B}, start_cards, .cycles = 400},
    {"StopCARD", {0xB4C}, stop_pads, .cycles = 100},
    {"_bu_init", {0xA70, 0xA55}, read_directories, 100 * PS_ROM_STEP, .calls_out = true},
    {"_card_info", {0xAAB}, ask_for_files, .cycles = 30 * PS_ROM_STEP},
    {"_card_load", {0xAAC}, ask_for_files, .cycles = 30 * PS_ROM_STEP},
    {"_card_auto", {0xAAD}, ps_return_zero, .cycles = PS_ROM_STEP},
    {"card_write_test", {0xAAF}, ask_for_status, .cycles = 30 * PS_ROM_STEP},
    {"_card_info_subfunc", {0xB4D}, ask_for_status, .cycles = 50},
    {"_card_write", {0xB4E}, write_card, .cycles = 60},
    {"_card_read", {0xB4F}, read_card, .cycles = 60},
    {"_new_card", {0xB50}, ps_return_zero, .cycles = 5},
    {"_card_chan", {0xB58}, last_port, .cycles = 5},
    {"_card_status",
     {0xB5C},
     .code = "andi a0,a0,1; sll a0,a0,2; lw v0,card_status(a0); jr ra; nop;"},
    {"_card_wait",
     {0xB5D},
     .code = "andi a0,a0,1; sll a0,a0,2;"
             "wait: lw v0,card_status(a0); nop; andi t0,v0,1; beqz t0,wait; nop; jr ra; nop;"},
    {"set_card_find_mode", {0xC1A}, set_find_mode, .cycles = 5},
    {"get_card_find_mode", {0xC1D}, find_mode, .cycles = 5},
    {0}};
