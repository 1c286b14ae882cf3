/* The kernel's use of the CD drive. It goes through the drive's registers, so it takes the drive's
 * time. A job is a run of commands, each sent on the response to the one before: from an interrupt
 * for the asynchronous calls, and from a loop that polls the drive for the rest. */
#include "machines/playstation/kernel.h"

enum {
    JOB = PS_DISC_VARIABLES,
    IS_POLLED = JOB + 4,
    LAST_COMMAND = IS_POLLED + 4,
    MODE = LAST_COMMAND + 4,
    PLACE = MODE + 4, /* minutes, seconds and sectors */
    BYTES_LEFT = PLACE + 4,
    DESTINATION = BYTES_LEFT + 4,
    STATUS = DESTINATION + 4,
    LAST_ERROR = STATUS + 4, /* two bytes */
    OUTCOME = LAST_ERROR + 4,
    OLD_ENABLES = OUTCOME + 4,
};

typedef enum job { IDLE, READS_AT_PLACE, READS_ON, SEEKS, SETS_MODE, GETS_STATUS } job;

/* The drive's registers, by their banks. */
enum { BANK = 0x1F801800, COMMAND, PARAMETER, REQUEST };
enum {
    RESPONSE = COMMAND,
    ENABLES = PARAMETER,
    FLAGS = REQUEST,
    ALL_FLAGS = 0x1F,
    WANTS_DATA = 0x80
};
enum { NOP = 1, SETLOC, READ_N = 6, PAUSE = 9, SETMODE = 0x0E, SEEK_L = 0x15, READ_S = 0x1B };
enum { NEVER_RETRIES = 0x100 };

enum { ALL_SECTORS = 0x10, COMPLETED = 0x20, DATA_END = 0x80, FAILED = 0x8000 };
enum { STEP_CYCLES = 60 * PS_ROM_STEP, DMA_CYCLES_A_BYTE = 6 };

#define DISC_EVENT 0xF0000003U

static const uint16_t outcomes[] = {ALL_SECTORS, COMPLETED, 0x40, DATA_END, FAILED};

static void send(ps_request *request, uint8_t command)
{
    ps_set_byte(request, BANK, 0);
    for (uint32_t i = 0; command == SETLOC && i < 3; i++)
        ps_set_byte(request, PARAMETER, ps_get_byte(request, PLACE + i));
    if (command == SETMODE)
        ps_set_byte(request, PARAMETER, ps_get(request, MODE));
    ps_set_byte(request, COMMAND, command);
    ps_set_byte(request, BANK, 1);
    ps_set(request, LAST_COMMAND, command);
}

void ps_need_interrupts(ps_request *request)
{
    const uint32_t needed = R3000_HARDWARE_LINE | R3000_SR_ENABLE;
    if (~request->board->state.cpu.control[R3000_SR] & needed)
        ps_stop(request->board,
                "it called the kernel's %s on the disc with interrupts off, which hangs a console; "
                "call ExitCriticalSection first",
                request->routine->name);
}

/* While it polls, the drive interrupts no one. */
static uint32_t start(ps_request *request, job wanted, bool is_polled)
{
    if (ps_get(request, JOB) && !is_polled)
        return 0;
    if (is_polled)
        ps_need_interrupts(request);
    for (size_t i = 0; i < RT_COUNT(outcomes); i++)
        ps_undeliver(request, DISC_EVENT, outcomes[i]);
    ps_set(request, JOB, wanted);
    ps_set(request, IS_POLLED, is_polled);
    ps_set_byte(request, BANK, 0);
    ps_set(request, OLD_ENABLES, ps_get_byte(request, FLAGS) & ALL_FLAGS);
    ps_set_byte(request, BANK, 1);
    ps_set_byte(request, FLAGS, ALL_FLAGS);
    ps_set_byte(request, ENABLES, is_polled ? 0 : ALL_FLAGS);
    if (!is_polled) {
        ps_set(request, PS_I_STAT, ~(1U << PS_IRQ_CDROM));
        ps_mask_interrupts(request, 1U << PS_IRQ_CDROM, 0);
    }
    send(request, wanted == SEEKS ? SETLOC : wanted == GETS_STATUS ? NOP : SETMODE);
    return 1;
}

static void finish(ps_request *request, uint32_t outcome)
{
    ps_set(request, JOB, IDLE);
    ps_set(request, OUTCOME, outcome);
    if (ps_get(request, IS_POLLED))
        ps_set_byte(request, ENABLES, ps_get(request, OLD_ENABLES));
}

static uint32_t sector_bytes(uint32_t mode)
{
    return mode & PS_CD_MODE_IGNORE_SIZE    ? PS_SECTOR_BYTES - PS_SECTOR_DATA
           : mode & PS_CD_MODE_WHOLE_SECTOR ? PS_SECTOR_BYTES - PS_SECTOR_HEADER
                                            : PS_DATA_BYTES;
}

static void take_sector(ps_request *request)
{
    ps *board = request->board;
    uint8_t data[PS_SECTOR_BYTES];
    uint32_t left = ps_get(request, BYTES_LEFT);
    uint32_t bytes = RT_MIN(left, sector_bytes(ps_get(request, MODE)));
    uint32_t to = ps_get(request, DESTINATION);
    ps_set_byte(request, BANK, 0);
    ps_set_byte(request, REQUEST, 0);
    ps_set_byte(request, REQUEST, WANTS_DATA);
    ps_set_byte(request, BANK, 1);
    ps_cdrom_take_data(&board->state.cdrom, data, bytes);
    for (uint32_t i = 0; to && i < bytes; i++)
        ps_set_byte(request, to + i, data[i]);
    ps_steal(board, bytes * DMA_CYCLES_A_BYTE);
    ps_set(request, DESTINATION, to ? to + bytes : 0);
    ps_set(request, BYTES_LEFT, left - bytes);
    if (left == bytes)
        send(request, PAUSE);
}

static void go_on(ps_request *request, uint32_t command, job current)
{
    uint8_t read = ps_get(request, MODE) & NEVER_RETRIES ? READ_S : READ_N;
    if (command == SETLOC)
        send(request, current == SEEKS ? SEEK_L : read);
    else if (command == SETMODE && current != SETS_MODE)
        send(request, current == READS_AT_PLACE ? SETLOC : read);
    else if (command == SETMODE || command == NOP)
        finish(request, COMPLETED);
    if (command == NOP && ps_get(request, DESTINATION))
        ps_set_byte(request, ps_get(request, DESTINATION), ps_get(request, STATUS));
}

/* Takes the drive's response. Returns whether the job goes on. */
static uint32_t step(ps_request *request)
{
    uint32_t command = ps_get(request, LAST_COMMAND);
    ps_set_byte(request, BANK, 1);
    uint32_t kind = ps_get_byte(request, FLAGS) & 7;
    ps_set(request, STATUS, ps_get_byte(request, RESPONSE));
    if (kind == PS_CD_ERROR)
        ps_set(request, LAST_ERROR, ps_get(request, STATUS) | ps_get_byte(request, RESPONSE) << 8);
    ps_set_byte(request, FLAGS, ALL_FLAGS);
    request->cycles += STEP_CYCLES;
    if (!ps_get(request, JOB))
        return 0;
    if (kind == PS_CD_ACKNOWLEDGE)
        go_on(request, command, ps_get(request, JOB));
    else if (kind == PS_CD_DATA_READY && (command == READ_N || command == READ_S))
        take_sector(request);
    else if (kind == PS_CD_COMPLETE && (command == PAUSE || command == SEEK_L))
        finish(request, COMPLETED);
    else if (kind >= PS_CD_DATA_END)
        finish(request, kind == PS_CD_ERROR ? FAILED : DATA_END);
    return ps_get(request, JOB);
}

static uint32_t serve_interrupt(ps_request *request)
{
    enum { RETURN_FROM_EXCEPTION = 0xB17 };
    if (!request->phase) {
        if (!ps_get(request, JOB) || ps_get(request, IS_POLLED))
            return 0;
        ps_set(request, PS_I_STAT, ~(1U << PS_IRQ_CDROM));
        uint32_t command = ps_get(request, LAST_COMMAND);
        if (!step(request))
            return ps_deliver(request, DISC_EVENT, ps_get(request, OUTCOME));
        if (command != PAUSE && ps_get(request, LAST_COMMAND) == PAUSE)
            return ps_deliver(request, DISC_EVENT, ALL_SECTORS);
    }
    return ps_call_out(request, ps_call_address(request->board, RETURN_FROM_EXCEPTION), 0, 0, 0);
}

uint32_t ps_read_disc(ps_request *request, uint32_t sector, uint32_t bytes, uint32_t to)
{
    uint8_t place[3];
    ps_write_disc_time(sector % PS_MAX_SECTORS + PS_LEAD_IN_SECTORS, place);
    for (uint32_t i = 0; i < sizeof place; i++)
        ps_set_byte(request, PLACE + i, place[i]);
    ps_set(request, MODE, PS_CD_MODE_DOUBLE_SPEED);
    ps_set(request, BYTES_LEFT, bytes);
    ps_set(request, DESTINATION, to);
    start(request, READS_AT_PLACE, true);
    return ps_call_out(request, ps_routine_address(request->board, "wait_for_drive"), 0, 0, 0);
}

bool ps_disc_has_failed(ps_request *request)
{
    return ps_get(request, OUTCOME) != COMPLETED;
}

static uint32_t read_sectors(ps_request *request)
{
    const uint32_t *a = request->a;
    if (request->phase)
        return ps_disc_has_failed(request) ? PS_FAILED : a[0];
    return a[0] ? ps_read_disc(request, a[1], a[0] * PS_DATA_BYTES, a[2]) : 0;
}

static uint32_t get_status(ps_request *request)
{
    if (request->phase)
        return ps_disc_has_failed(request) ? PS_FAILED : ps_get(request, STATUS);
    ps_set(request, DESTINATION, 0);
    start(request, GETS_STATUS, true);
    return ps_call_out(request, ps_routine_address(request->board, "wait_for_drive"), 0, 0, 0);
}

static uint32_t start_seek(ps_request *request)
{
    if (!ps_get(request, JOB))
        ps_copy(request, PLACE, request->a[0], 3);
    return start(request, SEEKS, false);
}

static uint32_t start_status(ps_request *request)
{
    if (!ps_get(request, JOB))
        ps_set(request, DESTINATION, request->a[0]);
    return start(request, GETS_STATUS, false);
}

static uint32_t start_read(ps_request *request)
{
    if (ps_get(request, JOB) || !request->a[0])
        return 0;
    ps_set(request, BYTES_LEFT, request->a[0] * sector_bytes(request->a[2]));
    ps_set(request, DESTINATION, request->a[1]);
    ps_set(request, MODE, request->a[2]);
    return start(request, READS_ON, false);
}

static uint32_t start_mode(ps_request *request)
{
    if (!ps_get(request, JOB))
        ps_set(request, MODE, request->a[0]);
    return start(request, SETS_MODE, false);
}

static uint32_t last_error(ps_request *request)
{
    ps_copy(request, request->a[0], LAST_ERROR, 1);
    ps_copy(request, request->a[1], LAST_ERROR + 1, 1);
    return 0;
}

static uint32_t enqueue(ps_request *request)
{
    ps_enqueue(request, 0, PS_ELEMENT_DISC, "test_request", "CdromIoIrq");
    return 0;
}

static uint32_t dequeue(ps_request *request)
{
    ps_dequeue(request, 0, PS_ELEMENT_DISC);
    return 0;
}

static uint32_t remove_driver(ps_request *request)
{
    ps_close_events(request, DISC_EVENT, RT_COUNT(outcomes));
    ps_set(request, JOB, IDLE);
    return dequeue(request);
}

uint32_t ps_start_disc(ps_request *request)
{
    remove_driver(request);
    for (size_t i = 0; i < RT_COUNT(outcomes); i++)
        ps_open_marked_event(request, DISC_EVENT, outcomes[i]);
    return enqueue(request);
}

static uint32_t restart_driver(ps_request *request)
{
    ps_enable_interrupts(request);
    return ps_start_disc(request);
}

const ps_routine ps_disc_routines[] = {
    {"wait_for_drive", .serve = step,
     .code = "again: lui t0,io; wait: lbu t1,0x1803(t0); nop; andi t1,t1,7; beqz t1,wait; nop;"
             "trap; bnez v0,again; nop; jr ra; nop;"},
    {"CdromIoIrq", {0}, serve_interrupt, 20, .calls_out = true},
    {"_96_init", {0xA71, 0xA54}, restart_driver, .cycles = 50000},
    {"_96_remove", {0xA72, 0xA56}, remove_driver, .cycles = 100 * PS_ROM_STEP},
    {"CdAsyncSeekL", {0xA78}, start_seek, .cycles = STEP_CYCLES},
    {"CdAsyncGetStatus", {0xA7C}, start_status, .cycles = STEP_CYCLES},
    {"CdAsyncReadSector", {0xA7E}, start_read, .cycles = STEP_CYCLES},
    {"CdAsyncSetMode", {0xA81}, start_mode, .cycles = STEP_CYCLES},
    {"CdromGetInt5errCode", {0xA94}, last_error, .cycles = 8 * PS_ROM_STEP},
    {"CdInitSubFunc", {0xA95}, ps_return_one, .cycles = 50000},
    {"SetCdromIrqAutoAbort", .calls = {0xA9E}},
    {"EnqueueCdIntr", {0xAA2}, enqueue, .cycles = 40 * PS_ROM_STEP},
    {"DequeueCdIntr", {0xAA3}, dequeue, .cycles = 20 * PS_ROM_STEP},
    {"CdReadSector", {0xAA5}, read_sectors, STEP_CYCLES, .calls_out = true},
    {"CdGetStatus", {0xAA6}, get_status, STEP_CYCLES, .calls_out = true},
    {0}};
