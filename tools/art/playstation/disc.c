/* An ISO 9660 image as the raw mode 2, form 1 sectors that a PlayStation's drive reads, with their
 * error codes. The codes are ECMA-130's, as psx-spx's "CDROM Sector Encoding" gives them. */
#include "machines/playstation/disc.h"
#include "command.h"
#include "core/host.h"

#include <string.h>

enum { CHECK_AT = PS_SECTOR_DATA + PS_DATA_BYTES, CHECK_BYTES = 4, HEADER_BYTES = 4 };
enum { BYTE_VALUES = 256, FIELD_POLYNOMIAL = 0x11D };
/* From the header on, a sector is rows of 86 bytes. P guards their columns, and Q their diagonals.
 */
enum { ROW_BYTES = 86, P_ROWS = 24, Q_ROWS = P_ROWS + 2, Q_WORDS = 2 * Q_ROWS };

#define CHECK_POLYNOMIAL 0xD8018001U

typedef struct tables {
    uint32_t check[BYTE_VALUES];
    uint8_t thirds[BYTE_VALUES];
} tables;

static uint8_t twice(uint8_t value)
{
    return (uint8_t)(value << 1 ^ (value >> 7) * FIELD_POLYNOMIAL);
}

static void make_tables(tables *made)
{
    for (unsigned value = 0; value < BYTE_VALUES; value++) {
        uint32_t check = value;
        for (unsigned bit = 0; bit < 8; bit++)
            check = check >> 1 ^ (check & 1) * CHECK_POLYNOMIAL;
        made->check[value] = check;
        made->thirds[twice((uint8_t)value) ^ value] = (uint8_t)value;
    }
}

/* The two bytes that make the plain sum of a word, and its sum weighted by powers of two, both 0.
 * The word goes round within the `size` bytes. */
static void add_parity(const tables *made, const uint8_t *bytes, size_t size, size_t at,
                       size_t stride, size_t length, uint8_t *first, uint8_t *second)
{
    uint8_t sum = 0;
    uint8_t weighted = 0;
    for (size_t i = 0; i < length; i++, at = (at + stride) % size) {
        sum ^= bytes[at];
        weighted = twice(weighted ^ bytes[at]);
    }
    *first = made->thirds[twice(weighted) ^ sum];
    *second = *first ^ sum;
}

static void add_error_codes(const tables *made, uint8_t sector[PS_SECTOR_BYTES])
{
    uint32_t check = 0;
    for (size_t at = PS_SECTOR_SUBHEADER; at < CHECK_AT; at++)
        check = check >> 8 ^ made->check[(check ^ sector[at]) & UINT8_MAX];
    for (size_t i = 0; i < CHECK_BYTES; i++)
        sector[CHECK_AT + i] = (uint8_t)(check >> 8 * i);

    /* In mode 2 the header counts as zeros. */
    uint8_t header[HEADER_BYTES];
    uint8_t *rows = sector + PS_SECTOR_HEADER;
    size_t p_at = (size_t)P_ROWS * ROW_BYTES;
    size_t q_at = (size_t)Q_ROWS * ROW_BYTES;
    memcpy(header, rows, sizeof header);
    memset(rows, 0, sizeof header);
    for (size_t word = 0; word < ROW_BYTES; word++)
        add_parity(made, rows, p_at, word, ROW_BYTES, P_ROWS, &rows[p_at + word],
                   &rows[p_at + ROW_BYTES + word]);
    for (size_t word = 0; word < Q_WORDS; word++)
        add_parity(made, rows, q_at, word / 2 * ROW_BYTES + word % 2, ROW_BYTES + 2, ROW_BYTES / 2,
                   &rows[q_at + word], &rows[q_at + Q_WORDS + word]);
    memcpy(rows, header, sizeof header);
}

static bool read_volume(const art_request *request, ps_disc *disc, rt_error *error)
{
    const uint8_t *bytes = NULL;
    rt_file image = {.path = request->input};
    if (!rt_map_file(request->heap, request->input, &bytes, &image.size, error))
        return false;
    image.bytes = (uint8_t *)bytes;
    if (ps_is_disc(&image) && !ps_load_disc(request->heap, &image, disc, error))
        return false;
    return (disc->tracks[0].stored_bytes == PS_DATA_BYTES && !disc->file_count) ||
           RT_FAIL(error, "%s: this is not an ISO 9660 image with sectors of 2,048 bytes",
                   request->input);
}

static bool make_disc(const art_request *request, rt_error *error)
{
    const char *extension = rt_extension(request->output);
    if (!rt_same_word(extension, ".cue") || strpbrk(rt_base_name(request->output), "\"\r\n"))
        return RT_FAIL(error, "%s: the name must end in .cue, and have no quotes or line breaks",
                       request->output);
    art_request raw = *request;
    raw.output =
        rt_format(request->heap, "%.*s.bin", (int)(extension - request->output), request->output);
    ps_disc *disc = RT_NEW(request->heap, ps_disc, 1);
    if (!art_spares(raw.output, request->input, error) || !read_volume(request, disc, error))
        return false;

    tables made;
    make_tables(&made);
    uint8_t *sectors = rt_alloc(request->heap, disc->sector_count, PS_SECTOR_BYTES);
    for (uint32_t number = 0; number < disc->sector_count; number++) {
        uint8_t *sector = sectors + (size_t)number * PS_SECTOR_BYTES;
        ps_read_sector(disc, number, sector);
        add_error_codes(&made, sector);
    }
    const char *sheet = rt_format(
        request->heap, "FILE \"%s\" BINARY\r\n  TRACK 01 MODE2/2352\r\n    INDEX 01 00:00:00\r\n",
        rt_base_name(raw.output));
    return art_save(&raw, sectors, (size_t)disc->sector_count * PS_SECTOR_BYTES, error) &&
           art_save(request, sheet, strlen(sheet), error);
}

const art_command art_playstation_disc = {
    "playstation-disc", "IMAGE.iso", "DISC.cue",
    "A PlayStation disc, as a sheet and a .bin of raw sectors beside it.", .run = make_disc};
