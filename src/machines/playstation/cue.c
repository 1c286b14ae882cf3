/* CUE sheets: the tracks of a disc, and the files beside the sheet that hold them. */
#include "core/bytes.h"
#include "core/host.h"
#include "core/lines.h"
#include "machines/playstation/disc.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What the sheet says of a track. Its indexes count sectors from the start of their file. */
typedef struct entry {
    unsigned line;
    const uint8_t *file;
    size_t file_size;
    bool has_start, has_pregap;
    uint32_t pregap_index, start_index;
    uint32_t gap_before, gap_after; /* sectors that no file holds */
} entry;

typedef struct sheet {
    rt_heap *heap;
    rt_lines lines;
    ps_disc *disc;
    const uint8_t *file; /* the last that was named */
    size_t file_size;
    entry entries[PS_MAX_TRACKS];
} sheet;

/* A sheet may carry the path of the computer that made it. Only a path that leads down from the
 * sheet's own folder is followed; of any other, the name alone is kept. */
static const char *path_within_folder(char *path)
{
    rt_portable_path(path);
    const char *drive = strrchr(path, ':');
    bool leaves = drive == path + 1 || *path == '/' || strstr(path, "../");
    const char *name = leaves ? rt_base_name(path) : path;
    while (*name && name[1] == ':')
        name += 2;
    return name;
}

/* mkpsxiso writes the path from where it was run, though the file lies beside the sheet. */
static const char *find_file(const sheet *cue, const char *name)
{
    uint64_t size = 0;
    rt_error ignored;
    const char *path = rt_find_within(cue->heap, cue->lines.path, name, NULL);
    if (path && rt_file_size(path, &size, &ignored))
        return path;
    return rt_find_within(cue->heap, cue->lines.path, rt_base_name(name), NULL);
}

/* Leaves only the samples of a WAVE file. */
static bool find_samples(sheet *cue)
{
    enum { RIFF_HEADER = 12, CHUNK_HEADER = 8 };
    for (uint64_t at = RIFF_HEADER; at + CHUNK_HEADER <= cue->file_size;) {
        const uint8_t *chunk = cue->file + at;
        uint64_t size = rt_little_32(chunk + 4);
        at += CHUNK_HEADER;
        if (memcmp(chunk, "data", 4) == 0) {
            cue->file += at;
            cue->file_size = (size_t)RT_MIN(size, cue->file_size - at);
            return true;
        }
        at += size + size % 2;
    }
    return false;
}

static bool read_file_line(sheet *cue, rt_error *error)
{
    char *name = rt_trim(cue->lines.rest);
    char *kind = name + strlen(name);
    while (kind > name && isalnum((unsigned char)kind[-1]))
        kind--;
    bool is_wave = rt_same_word(kind, "WAVE");
    if (kind == name ||
        !(is_wave || rt_same_word(kind, "BINARY") || rt_same_word(kind, "MOTOROLA")))
        return RT_FAIL_LINE(&cue->lines, error,
                            "expected FILE \"NAME\" BINARY, or WAVE; convert other kinds to those");
    *kind = 0;
    const char *path = find_file(cue, path_within_folder(rt_rest_of_line(&cue->lines)));
    ps_disc *disc = cue->disc;
    if (!path)
        return RT_FAIL_LINE(&cue->lines, error,
                            "that file leads outside the sheet's folder; copy it there");
    if (disc->file_count == PS_MAX_TRACKS)
        return RT_FAIL_LINE(&cue->lines, error, "a sheet names up to %d files", PS_MAX_TRACKS);
    rt_error cause;
    if (!rt_map_file(cue->heap, path, &cue->file, &cue->file_size, &cause))
        return RT_FAIL_LINE(&cue->lines, error, "%s; a sheet's files must be in its folder",
                            cause.message);
    disc->files[disc->file_count++] = (rt_file){path, (uint8_t *)cue->file, cue->file_size};
    return !is_wave || find_samples(cue) ||
           RT_FAIL_LINE(&cue->lines, error, "%s is not a WAVE file", path);
}

static bool read_track_line(sheet *cue, rt_error *error)
{
    static const struct {
        const char *name;
        uint32_t bytes;
    } kinds[] = {{"AUDIO", PS_SECTOR_BYTES},      {"MODE2/2352", PS_SECTOR_BYTES},
                 {"MODE1/2352", PS_SECTOR_BYTES}, {"MODE2/2336", PS_MODE2_BYTES},
                 {"MODE2/2048", PS_DATA_BYTES},   {"MODE1/2048", PS_DATA_BYTES}};
    unsigned count = cue->disc->track_count;
    uint32_t number = 0;
    if (!rt_parse_number(rt_next_word(&cue->lines), 10, &number) || number != count + 1 ||
        number > PS_MAX_TRACKS)
        return RT_FAIL_LINE(&cue->lines, error, "tracks are numbered in order, from 1 to %d",
                            PS_MAX_TRACKS);
    if (!cue->file)
        return RT_FAIL_LINE(&cue->lines, error, "a TRACK comes before any FILE");
    const char *kind = rt_next_word(&cue->lines);
    for (size_t i = 0; i < RT_COUNT(kinds); i++) {
        if (rt_same_word(kind, kinds[i].name)) {
            cue->disc->tracks[count] = (ps_track){.is_audio = !i, .stored_bytes = kinds[i].bytes};
            cue->entries[count].line = cue->lines.number;
            cue->disc->track_count++;
            return true;
        }
    }
    return RT_FAIL_LINE(
        &cue->lines, error,
        "a track is MODE2/2352, MODE2/2336, MODE1/2352, MODE1/2048 or AUDIO, not `%s`", kind);
}

static bool read_time(sheet *cue, uint32_t *sectors, rt_error *error)
{
    static const unsigned long limits[] = {100, 60, PS_SECTORS_A_SECOND};
    char *text = rt_next_word(&cue->lines);
    *sectors = 0;
    for (size_t i = 0; i < RT_COUNT(limits); i++) {
        unsigned long part = isdigit((unsigned char)*text) ? strtoul(text, &text, 10) : limits[i];
        if (part >= limits[i] || *text++ != (i + 1 < RT_COUNT(limits) ? ':' : 0))
            return RT_FAIL_LINE(&cue->lines, error, "expected a time from 00:00:00 to 99:59:74");
        *sectors = (uint32_t)(*sectors * limits[i] + part);
    }
    return true;
}

static bool read_index_line(sheet *cue, entry *track, rt_error *error)
{
    uint32_t number = 0;
    uint32_t index = 0;
    if (!rt_parse_number(rt_next_word(&cue->lines), 10, &number))
        return RT_FAIL_LINE(&cue->lines, error, "expected INDEX, its number and a time");
    if (!read_time(cue, &index, error))
        return false;
    if (number > 1)
        return true;
    /* A pregap at the end of the file before is counted with the track before. */
    track->has_pregap = number == 0 || (track->has_pregap && track->file == cue->file);
    track->has_start = number == 1;
    *(number ? &track->start_index : &track->pregap_index) = index;
    track->file = cue->file;
    track->file_size = cue->file_size;
    return true;
}

static bool read_line(sheet *cue, rt_error *error)
{
    static const char *const ignored[] = {"REM",  "CATALOG",   "CDTEXTFILE", "FLAGS",
                                          "ISRC", "PERFORMER", "SONGWRITER", "TITLE"};
    const char *word = rt_next_word(&cue->lines);
    for (size_t i = 0; i < RT_COUNT(ignored); i++)
        if (rt_same_word(word, ignored[i]))
            return true;
    if (rt_same_word(word, "FILE"))
        return read_file_line(cue, error);
    if (rt_same_word(word, "TRACK"))
        return read_track_line(cue, error);
    entry *track = cue->disc->track_count ? &cue->entries[cue->disc->track_count - 1] : NULL;
    if (track && rt_same_word(word, "INDEX"))
        return read_index_line(cue, track, error);
    if (track && rt_same_word(word, "PREGAP"))
        return read_time(cue, &track->gap_before, error);
    if (track && rt_same_word(word, "POSTGAP"))
        return read_time(cue, &track->gap_after, error);
    return RT_FAIL_LINE(&cue->lines, error, "`%s` does not belong here in a CUE sheet", word);
}

static uint32_t first_index(const entry *track)
{
    return track->has_pregap ? track->pregap_index : track->start_index;
}

/* Lays the tracks end to end. Each owns its file up to the first index of the next. */
static bool place_tracks(sheet *cue, rt_error *error)
{
    ps_disc *disc = cue->disc;
    uint64_t offset = 0; /* in the file, in bytes... */
    uint32_t index = 0;  /* ...and in sectors */
    for (unsigned i = 0; i < disc->track_count; i++) {
        const entry *said = &cue->entries[i];
        ps_track *track = &disc->tracks[i];
        cue->lines.number = said->line;
        if (!said->has_start)
            return RT_FAIL_LINE(&cue->lines, error, "this track does not end with an INDEX 01");
        bool shares_file = i + 1 < disc->track_count && said[1].file == said->file;
        uint64_t file_end = index + (said->file_size - offset) / track->stored_bytes;
        uint64_t end = shares_file ? first_index(said + 1) : file_end;
        if (end > file_end || said->start_index >= file_end)
            return RT_FAIL_LINE(&cue->lines, error, "the file ends before this track does");
        if (said->start_index < index || said->start_index >= end)
            return RT_FAIL_LINE(&cue->lines, error, "this track's indexes are out of order");
        track->pregap = disc->sector_count;
        /* The first track's pregap is the lead-in, which lies before sector 0. */
        uint32_t skipped = i ? 0 : said->start_index;
        track->first_stored = track->pregap + (i ? said->gap_before : 0);
        track->start = track->first_stored + said->start_index - index - skipped;
        track->bytes = said->file + offset + (size_t)skipped * track->stored_bytes;
        if (track->first_stored + end - index - skipped + said->gap_after > PS_MAX_SECTORS)
            return RT_FAIL_LINE(&cue->lines, error, "the disc is longer than a CD's 100 minutes");
        track->stored_count = (uint32_t)(end - index - skipped);
        track->end = track->first_stored + track->stored_count + said->gap_after;
        disc->sector_count = track->end;
        offset = shares_file ? offset + (end - index) * track->stored_bytes : 0;
        index = shares_file ? (uint32_t)end : 0;
    }
    return true;
}

bool ps_load_cue(rt_heap *heap, const rt_file *file, ps_disc *disc, rt_error *error)
{
    if (file->size > RT_MAX_FILE_BYTES)
        return RT_FAIL(error, "%s: too large to be a CUE sheet", file->path);
    rt_file text = {file->path, RT_NEW(heap, uint8_t, file->size + 1), file->size};
    memcpy(text.bytes, file->bytes, file->size);
    sheet cue = {.heap = heap, .disc = disc};
    *disc = (ps_disc){.path = file->path};
    if (!rt_open_lines(&cue.lines, &text, 0, error))
        return false;
    while (rt_next_line(&cue.lines))
        if (!read_line(&cue, error))
            return false;
    if (!disc->track_count)
        return RT_FAIL(error, "%s: the sheet has no TRACK", file->path);
    return place_tracks(&cue, error);
}
