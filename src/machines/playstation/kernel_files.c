/* The kernel's files and devices: the console, the disc, the absent cards, and a program's own
 * drivers. A folder is looked into at once, and the drive then reads it for the time that takes,
 * unless it was the last one read. */
#include "machines/playstation/kernel.h"

#include "machines/playstation/iso.h"

#include <stdlib.h>

enum {
    LAST_FOLDER = PS_FILE_VARIABLES, /* its sector */
    SEARCH_CURSOR = LAST_FOLDER + 4,
    CURRENT_FOLDER = SEARCH_CURSOR + 4,
    SEARCH_PATH = CURRENT_FOLDER + PS_PATH_BYTES,
    DEVICE_TITLES = SEARCH_PATH + PS_PATH_BYTES,
    DEVICE_NAMES = DEVICE_TITLES + PS_PATH_BYTES,
};

enum { FILES = 16, FILE_BYTES = 0x2C, DEVICES = 10, DEVICE_BYTES = 0x50, NAME_BYTES = 16 };
enum { FILE_MODE = 0, FILE_PORT = 4, FILE_BUFFER = 8, FILE_LENGTH = 0xC, FILE_POSITION = 0x10 };
enum { FILE_FLAGS = 0x14, FILE_ERROR = 0x18, FILE_DEVICE = 0x1C, FILE_SIZE = 0x20 };
enum { FILE_SECTOR = 0x24, FILE_NUMBER = 0x28 };
enum { DEVICE_FLAGS = 4, DEVICE_SECTOR = 8, DEVICE_TITLE = 0xC, DEVICE_INIT = 0x10 };
enum { DEVICE_OPEN = 0x14, DEVICE_IN_OUT = 0x18, DEVICE_CLOSE = 0x1C, DEVICE_IOCTL = 0x20 };
enum { DEVICE_READ = 0x24, DEVICE_WRITE = 0x28, DEVICE_REMOVE = 0x48 };
enum { IS_TERMINAL = 2, HAS_FILES = 0x10, READS = 1, WRITES = 2 };
enum { ENTRY_NAME_BYTES = 0x14, ENTRY_SIZE = 0x18, ENTRY_SECTOR = 0x20, ENTRY_BYTES = 0x28 };
enum { NOT_FOUND = 2, BAD_HANDLE = 9, IO_ERROR = 0x10, NO_DEVICE = 0x13, BAD_ARGUMENT = 0x16 };
enum { NO_HANDLE = 0x18 };

typedef enum device_kind { CONSOLE, DISC, CARD, PROGRAMS_OWN } device_kind;

static const struct {
    const char *name, *title;
    uint32_t flags, sector_bytes;
} own_devices[] = {[CONSOLE] = {"tty", "CONSOLE", 1, 1},
                   [DISC] = {"cdrom", "CD-ROM", 0x14, PS_DATA_BYTES},
                   [CARD] = {"bu", "MEMORY CARD", 0x14, 0x80}};

static uint32_t fail(ps_request *request, uint32_t error, uint32_t result)
{
    ps_set(request, PS_ERROR_NUMBER, error);
    return result;
}

/* Devices */

static device_kind kind_of(ps_request *request, uint32_t device)
{
    return RT_MIN((ps_get(request, device) - DEVICE_NAMES) / NAME_BYTES, PROGRAMS_OWN);
}

/* With no name, a free one. */
static uint32_t device_named(ps_request *request, const char *name)
{
    for (uint32_t i = 0; i < DEVICES; i++) {
        uint32_t device = PS_DEVICE_BLOCKS + i * DEVICE_BYTES;
        char own[NAME_BYTES] = "";
        if (ps_get(request, device))
            ps_get_text(request, ps_get(request, device), own, sizeof own);
        if (name ? *own && strcmp(own, name) == 0 : !*own)
            return device;
    }
    return 0;
}

typedef struct target {
    uint32_t device, port;
    uint32_t path; /* what follows the colon */
} target;

static target target_of(ps_request *request, uint32_t path)
{
    char name[NAME_BYTES];
    ps_get_text(request, path, name, sizeof name);
    size_t colon = strcspn(name, ":");
    size_t port = strcspn(name, ":0123456789");
    target found = {0, (uint32_t)strtoul(&name[port], NULL, 16), path + (uint32_t)colon + 1};
    bool has_colon = name[colon];
    name[port] = 0;
    found.device = has_colon ? device_named(request, name) : 0;
    return found;
}

static uint32_t add_own_device(ps_request *request, device_kind kind)
{
    uint32_t name = DEVICE_NAMES + kind * NAME_BYTES;
    uint32_t title = DEVICE_TITLES + kind * NAME_BYTES;
    uint32_t device = device_named(request, NULL);
    if (!device || device_named(request, own_devices[kind].name))
        return 0;
    ps_fill(request, device, 0, DEVICE_BYTES);
    ps_set_text(request, name, own_devices[kind].name);
    ps_set(request, device, name);
    ps_set_text(request, title, own_devices[kind].title);
    ps_set(request, device + DEVICE_TITLE, title);
    ps_set(request, device + DEVICE_FLAGS, own_devices[kind].flags);
    ps_set(request, device + DEVICE_SECTOR, own_devices[kind].sector_bytes);
    return 1;
}

static uint32_t add_disc(ps_request *request)
{
    return add_own_device(request, DISC);
}

static uint32_t add_card(ps_request *request)
{
    return add_own_device(request, CARD);
}

static uint32_t add_console(ps_request *request)
{
    return add_own_device(request, CONSOLE);
}

static uint32_t call_driver(ps_request *request, uint32_t device, uint32_t function, uint32_t file,
                            uint32_t a1, uint32_t a2)
{
    return ps_call_out(request, ps_get(request, device + function), file, a1, a2);
}

static uint32_t add_driver(ps_request *request)
{
    uint32_t device = device_named(request, NULL);
    if (request->phase || !device)
        return request->phase;
    ps_copy(request, device, request->a[0], DEVICE_BYTES);
    ps_flush_cache(request->board);
    call_driver(request, device, DEVICE_INIT, 0, 0, 0);
    return 1;
}

static uint32_t remove_driver(ps_request *request)
{
    char name[NAME_BYTES];
    ps_get_text(request, request->a[0], name, sizeof name);
    uint32_t device = device_named(request, name);
    if (request->phase || !device)
        return request->phase;
    call_driver(request, device, DEVICE_REMOVE, 0, 0, 0);
    ps_fill(request, device, 0, DEVICE_BYTES);
    return 1;
}

/* Paths on the disc */

static void full_path(ps_request *request, uint32_t path, char text[2 * PS_PATH_BYTES])
{
    uint8_t first = ps_get_byte(request, path);
    size_t length = 0;
    if (first != '\\' && first != '/') {
        ps_get_text(request, CURRENT_FOLDER, text, PS_PATH_BYTES);
        length = strlen(text);
    }
    text[length] = '/';
    ps_get_text(request, path, &text[length + 1], PS_PATH_BYTES);
    rt_portable_path(text);
}

/* As in the original, a `?` at the end of the name matches whatever the rest of the pattern is. */
static bool matches(const char *pattern, const char *name)
{
    for (; *pattern && *pattern != '*'; pattern++, name++) {
        char pair[2][2] = {{*pattern}, {*name}};
        if (!*name || (*pattern != '?' && !rt_same_word(pair[0], pair[1])))
            return *pattern == '?';
    }
    return *pattern || !*name || *name == ';';
}

/* The next entry that the last part of a path matches. */
static bool next_match(ps_request *request, char *path, uint32_t *cursor, ps_iso_entry *entry)
{
    const ps_disc *disc = &request->board->disc;
    ps_iso_entry folder;
    char *pattern = strrchr(path, '/');
    if (!pattern)
        return false;
    *pattern++ = 0;
    if (!ps_iso_find(disc, path, &folder) || !folder.is_folder)
        return false;
    ps_need_interrupts(request);
    if (ps_get(request, LAST_FOLDER) != folder.sector)
        ps_read_disc(request, folder.sector, PS_DATA_BYTES, 0);
    ps_set(request, LAST_FOLDER, folder.sector);
    while (ps_iso_next(disc, &folder, cursor, entry)) {
        request->cycles += 40ULL * PS_ROM_STEP;
        if (matches(pattern, entry->name))
            return true;
    }
    return false;
}

static bool find_on_disc(ps_request *request, uint32_t path, ps_iso_entry *entry)
{
    char text[2 * PS_PATH_BYTES];
    uint32_t cursor = 0;
    full_path(request, path, text);
    return !strchr(text, '*') && next_match(request, text, &cursor, entry) && !entry->is_folder;
}

static uint32_t first_sector(ps_request *request)
{
    ps_iso_entry entry;
    target where = target_of(request, request->a[0]);
    if (!request->phase)
        request->locals[0] =
            find_on_disc(request, where.device ? where.path : request->a[0], &entry) ? entry.sector
                                                                                     : PS_FAILED;
    return request->locals[0];
}

static uint32_t list_next(ps_request *request, uint32_t listed)
{
    char path[PS_PATH_BYTES];
    ps_iso_entry entry;
    uint32_t cursor = ps_get(request, SEARCH_CURSOR);
    ps_get_text(request, SEARCH_PATH, path, sizeof path);
    if (!next_match(request, path, &cursor, &entry))
        return 0;
    entry.name[ENTRY_NAME_BYTES - 1] = 0;
    ps_set(request, SEARCH_CURSOR, cursor);
    ps_fill(request, listed, 0, ENTRY_BYTES);
    ps_set_text(request, listed, entry.name);
    ps_set(request, listed + ENTRY_SIZE, entry.size);
    ps_set(request, listed + ENTRY_SECTOR, entry.sector);
    return request->locals[0] = listed;
}

static uint32_t next_file(ps_request *request)
{
    return request->phase ? request->locals[0] : list_next(request, request->a[0]);
}

/* What only a card could do. */
static uint32_t try_card(ps_request *request, target where)
{
    if (where.device && kind_of(request, where.device) == PROGRAMS_OWN)
        ps_stop(request->board,
                "it called the kernel's %s on a driver of its own, which ours "
                "cannot do; give a BIOS with --firmware",
                request->routine->name);
    else if (where.device && kind_of(request, where.device) == CARD && !request->phase)
        ps_await_card(request, where.port);
    return 0;
}

static uint32_t refuse(ps_request *request)
{
    target where = target_of(request, request->a[0]);
    return fail(request, where.device ? IO_ERROR : NO_DEVICE, try_card(request, where));
}

static uint32_t first_file(ps_request *request)
{
    char path[2 * PS_PATH_BYTES];
    target where = target_of(request, request->a[0]);
    if (request->phase)
        return request->locals[0];
    ps_set_byte(request, SEARCH_PATH, 0);
    if (!where.device || kind_of(request, where.device) != DISC)
        return try_card(request, where);
    full_path(request, where.path, path);
    path[PS_PATH_BYTES - 1] = 0;
    ps_set_text(request, SEARCH_PATH, path);
    ps_set(request, SEARCH_CURSOR, 0);
    return list_next(request, request->a[1]);
}

/* The original reads the disc's list of folders each time; ours reads the first folder for it. */
static uint32_t change_folder(ps_request *request)
{
    char path[PS_PATH_BYTES];
    ps_iso_entry root;
    target where = target_of(request, request->a[0]);
    if (!where.device || kind_of(request, where.device) != DISC)
        return refuse(request);
    ps_get_text(request, where.path, path, sizeof path);
    ps_set_text(request, CURRENT_FOLDER, path);
    ps_set(request, LAST_FOLDER, 0);
    if (!request->phase && ps_iso_find(&request->board->disc, "", &root))
        ps_read_disc(request, root.sector, PS_DATA_BYTES, 0);
    return 1;
}

/* Files */

static uint32_t block_of(uint32_t handle)
{
    return PS_FILE_BLOCKS + handle * FILE_BYTES;
}

/* 0 unless it is open. */
static uint32_t file_of(ps_request *request, uint32_t handle)
{
    return handle < FILES && ps_get(request, block_of(handle)) ? block_of(handle) : 0;
}

static uint32_t attach(ps_request *request, uint32_t handle, target where, uint32_t mode)
{
    uint32_t file = block_of(handle);
    ps_fill(request, file, 0, FILE_BYTES);
    ps_set(request, file + FILE_MODE, mode);
    ps_set(request, file + FILE_PORT, where.port);
    ps_set(request, file + FILE_FLAGS, ps_get(request, where.device + DEVICE_FLAGS));
    ps_set(request, file + FILE_DEVICE, where.device);
    ps_set(request, file + FILE_NUMBER, handle);
    return file;
}

static uint32_t open_file(ps_request *request)
{
    uint32_t *handle = &request->locals[0];
    target where = target_of(request, request->a[0]);
    if (!where.device)
        return fail(request, NO_DEVICE, PS_FAILED);
    device_kind kind = kind_of(request, where.device);
    if (request->phase && kind == PROGRAMS_OWN && request->result) {
        ps_set(request, block_of(*handle), 0);
        return fail(request, ps_get(request, block_of(*handle) + FILE_ERROR), PS_FAILED);
    }
    if (request->phase)
        return *handle;
    while (file_of(request, *handle))
        ++*handle;
    if (*handle == FILES)
        return fail(request, NO_HANDLE, PS_FAILED);
    ps_iso_entry entry = {0};
    if (kind == CARD)
        ps_await_card(request, where.port);
    if (kind == CARD || (kind == DISC && !find_on_disc(request, where.path, &entry)))
        return *handle = fail(request, kind == CARD ? IO_ERROR : NOT_FOUND, PS_FAILED);
    uint32_t file = attach(request, *handle, where, request->a[1]);
    ps_set(request, file + FILE_SIZE, entry.size);
    ps_set(request, file + FILE_SECTOR, entry.sector);
    if (kind == PROGRAMS_OWN)
        call_driver(request, where.device, DEVICE_OPEN, file, where.path, request->a[1]);
    return *handle;
}

static uint32_t close_file(ps_request *request)
{
    uint32_t file = file_of(request, request->a[0]);
    if (request->phase)
        return request->a[0];
    if (!file)
        return fail(request, BAD_HANDLE, PS_FAILED);
    ps_set(request, file + FILE_MODE, 0);
    call_driver(request, ps_get(request, file + FILE_DEVICE), DEVICE_CLOSE, file, 0, 0);
    return request->a[0];
}

static uint32_t fail_on(ps_request *request, uint32_t file, uint32_t error)
{
    if (file)
        ps_set(request, file + FILE_ERROR, error);
    return fail(request, file ? error : BAD_HANDLE, PS_FAILED);
}

/* As in the original, a seek from the end goes nowhere. */
static uint32_t seek(ps_request *request)
{
    enum { FROM_START, FROM_HERE, FROM_END };
    uint32_t file = file_of(request, request->a[0]);
    if (!file || request->a[2] > FROM_END)
        return fail_on(request, file, BAD_ARGUMENT);
    uint32_t position = request->a[2] == FROM_START ? 0 : ps_get(request, file + FILE_POSITION);
    position += request->a[2] == FROM_END ? 0 : request->a[1];
    ps_set(request, file + FILE_POSITION, position);
    return position;
}

static uint32_t read_from_disc(ps_request *request, uint32_t file)
{
    uint32_t position = ps_get(request, file + FILE_POSITION);
    uint32_t size = ps_get(request, file + FILE_SIZE);
    uint32_t bytes = request->a[2];
    if (!bytes || (bytes | position) % PS_DATA_BYTES || position >= size)
        return fail_on(request, file, BAD_ARGUMENT);
    uint32_t given = RT_MIN(bytes, size - position);
    if (!request->phase)
        return ps_read_disc(request, ps_get(request, file + FILE_SECTOR) + position / PS_DATA_BYTES,
                            (given + PS_DATA_BYTES - 1) / PS_DATA_BYTES * PS_DATA_BYTES,
                            request->a[1]);
    if (ps_disc_has_failed(request))
        return fail_on(request, file, IO_ERROR);
    ps_set(request, file + FILE_POSITION, position + given);
    return given;
}

static void hand_over(ps_request *request, uint32_t file, uint32_t way, uint32_t buffer,
                      uint32_t bytes)
{
    uint32_t device = ps_get(request, file + FILE_DEVICE);
    ps_set(request, file + FILE_BUFFER, buffer);
    ps_set(request, file + FILE_LENGTH, bytes);
    if (ps_get(request, device + DEVICE_FLAGS) & HAS_FILES)
        call_driver(request, device, way == READS ? DEVICE_READ : DEVICE_WRITE, file, buffer,
                    bytes);
    else
        call_driver(request, device, DEVICE_IN_OUT, file, way, 0);
}

static uint32_t transfer(ps_request *request, uint32_t way)
{
    const uint32_t *a = request->a;
    uint32_t file = file_of(request, a[0]);
    if (!file)
        return fail_on(request, file, BAD_HANDLE);
    uint32_t device = ps_get(request, file + FILE_DEVICE);
    device_kind kind = kind_of(request, device);
    if (kind == DISC)
        return way == READS ? read_from_disc(request, file) : 0;
    if (request->phase)
        return request->result;
    if (way == WRITES && !(ps_get(request, device + DEVICE_FLAGS) & HAS_FILES))
        ps_print_memory(request, a[1], a[2]);
    hand_over(request, file, way, a[1], a[2]);
    return way == WRITES ? a[2] : 0;
}

static uint32_t read_file(ps_request *request)
{
    return transfer(request, READS);
}

static uint32_t write_file(ps_request *request)
{
    return transfer(request, WRITES);
}

static uint32_t get_letter(ps_request *request)
{
    enum { READ = 0xB34 };
    if (request->phase)
        return request->result == 1 ? (uint32_t)(int8_t)ps_get_byte(request, PS_TEXT) : PS_FAILED;
    return ps_call_out(request, ps_call_address(request->board, READ), request->a[0], PS_TEXT, 1);
}

static uint32_t put_letter(ps_request *request)
{
    enum { WRITE = 0xB35 };
    if (request->phase)
        return request->result;
    ps_set_byte(request, PS_TEXT, request->a[0]);
    return ps_call_out(request, ps_call_address(request->board, WRITE), request->a[1], PS_TEXT, 1);
}

void ps_write_console(ps_request *request, const char *text, size_t length)
{
    uint32_t file = file_of(request, 1);
    if (!file || kind_of(request, ps_get(request, file + FILE_DEVICE)) != PROGRAMS_OWN)
        return;
    for (uint32_t i = 0; i < length; i++)
        ps_set_byte(request, PS_TEXT + i, (uint8_t)text[i]);
    hand_over(request, file, WRITES, PS_TEXT, (uint32_t)length);
}

static uint32_t control(ps_request *request)
{
    uint32_t file = file_of(request, request->a[0]);
    if (!file)
        return fail_on(request, file, BAD_HANDLE);
    if (request->phase)
        return request->result;
    return call_driver(request, ps_get(request, file + FILE_DEVICE), DEVICE_IOCTL, file,
                       request->a[1], request->a[2]);
}

static uint32_t is_terminal(ps_request *request)
{
    uint32_t file = file_of(request, request->a[0]);
    return file && ps_get(request, file + FILE_FLAGS) & IS_TERMINAL;
}

static uint32_t last_error(ps_request *request)
{
    return ps_get(request, PS_ERROR_NUMBER);
}

static uint32_t error_of_file(ps_request *request)
{
    uint32_t file = file_of(request, request->a[0]);
    return file ? ps_get(request, file + FILE_ERROR) : PS_FAILED;
}

static uint32_t open_console(ps_request *request)
{
    target where = {.device = device_named(request, own_devices[CONSOLE].name)};
    attach(request, 0, where, where.device ? READS : 0);
    attach(request, 1, where, where.device ? WRITES : 0);
    return 0;
}

static uint32_t redirect_console(ps_request *request)
{
    enum { TO_NOWHERE, TO_SERIAL_PORT };
    uint32_t device = device_named(request, own_devices[CONSOLE].name);
    if (device)
        ps_set(request, device, 0);
    if (request->a[0] == TO_SERIAL_PORT)
        ps_stop(request->board, "it called KernelRedirect(1), which hangs a console that has no "
                                "development unit's serial port");
    if (request->a[0] == TO_NOWHERE)
        add_console(request);
    return open_console(request);
}

uint32_t ps_start_files(ps_request *request)
{
    ps_set(request, PS_FILES, PS_FILE_BLOCKS);
    ps_set(request, PS_FILES + R3000_WORD, FILES * FILE_BYTES);
    ps_set(request, PS_DEVICES, PS_DEVICE_BLOCKS);
    ps_set(request, PS_DEVICES + R3000_WORD, DEVICES * DEVICE_BYTES);
    ps_fill(request, PS_FILE_BLOCKS, 0, FILES * FILE_BYTES);
    ps_fill(request, PS_DEVICE_BLOCKS, 0, DEVICES * DEVICE_BYTES);
    for (device_kind kind = CONSOLE; kind < PROGRAMS_OWN; kind++)
        add_own_device(request, kind);
    return open_console(request);
}

enum { PATH_CYCLES = 100 * PS_ROM_STEP, FLUSH_CYCLES = 6000 };

const ps_routine ps_file_routines[] = {
    {"open", {0xB32, 0xA00}, open_file, PATH_CYCLES, .calls_out = true},
    {"lseek", {0xB33, 0xA01}, seek, .cycles = 50},
    {"read", {0xB34, 0xA02}, read_file, 100, .calls_out = true},
    {"write", {0xB35, 0xA03}, write_file, 100, .calls_out = true},
    {"close", {0xB36, 0xA04}, close_file, 100, .calls_out = true},
    {"ioctl", {0xB37, 0xA05}, control, 60, .calls_out = true},
    {"isatty", {0xB39, 0xA07}, is_terminal, .cycles = 30},
    {"getc", {0xB3A, 0xA08}, get_letter, 10, .calls_out = true},
    {"putc", {0xB3B, 0xA09}, put_letter, 10, .calls_out = true},
    {"cd", {0xB40}, change_folder, PATH_CYCLES, .calls_out = true},
    {"format", {0xB41}, refuse, PATH_CYCLES, .calls_out = true},
    {"firstfile", {0xB42}, first_file, PATH_CYCLES, .calls_out = true},
    {"nextfile", {0xB43}, next_file, 100, .calls_out = true},
    {"rename", {0xB44}, refuse, PATH_CYCLES, .calls_out = true},
    {"erase", {0xB45}, refuse, PATH_CYCLES, .calls_out = true},
    {"undelete", {0xB46}, refuse, PATH_CYCLES, .calls_out = true},
    {"AddDrv", {0xB47}, add_driver, FLUSH_CYCLES, .calls_out = true},
    {"DelDrv", {0xB48}, remove_driver, PATH_CYCLES, .calls_out = true},
    {"PrintInstalledDevices", .calls = {0xB49}},
    {"_get_errno", {0xB54}, last_error, .cycles = 5},
    {"_get_error", {0xB55}, error_of_file, .cycles = 30},
    {"testdevice", .calls = {0xB59}},
    {"InstallDevices", {0xC12}, ps_start_files, .cycles = 4 * FLUSH_CYCLES},
    {"FlushStdInOutPut", {0xC13}, open_console, .cycles = 2 * PATH_CYCLES},
    {"KernelRedirect", {0xC1B}, redirect_console, .cycles = 2 * FLUSH_CYCLES},
    {"AddCDROMDevice", {0xA96}, add_disc, .cycles = FLUSH_CYCLES},
    {"AddMemCardDevice", {0xA97}, add_card, .cycles = FLUSH_CYCLES},
    {"AddDuartTtyDevice", {0xA98, 0xA99}, add_console, .cycles = FLUSH_CYCLES},
    {"CdGetLbn", {0xAA4}, first_sector, PATH_CYCLES, .calls_out = true},
    {0}};
