/* A program, read from whichever format into what goes where. */
#ifndef RT_MACHINES_PLAYSTATION_PROGRAM_H
#define RT_MACHINES_PLAYSTATION_PROGRAM_H

#include "machines/playstation/iso.h"
#include "machines/playstation/playstation.h"

enum { PS_EXE_HEADER_BYTES = 0x800 };

/* The parts of the firmware. */
enum { PS_BIOS, PS_LIBPS };

/* Net Yaroze's library, and the routine that starts it. */
#define PS_LIBPS_ADDRESS 0x80010000U
#define PS_LIBPS_START 0x80010030U
enum { PS_LIBPS_BYTES = 0x61000 };

typedef struct ps_segment {
    rt_location location;
    uint32_t size;
    const uint8_t *bytes; /* NULL for zeros */
} ps_segment;

typedef struct ps_program {
    rt_heap *heap;
    RT_ARRAY(ps_segment) segments; /* the later lie over the earlier */
    RT_ARRAY(rt_file) files;       /* that were read, besides the one that was given */
    const char *executable;        /* the last that a script loaded */
    const char *folder;            /* that a script may read within, if not only its own */
    uint32_t entry, global_pointer;
    char region; /* that it is marked for: 'A', 'E' or 'J'; or 0 */
    bool calls_libps, is_on_disc;
    ps_boot_settings settings;
    ps_disc disc;
} ps_program;

/* program.c */
bool ps_read_program(rt_heap *heap, const rt_media *media, ps_program *program, rt_error *error);
/* A PS-EXE, CPE, ELF or ECOFF. */
bool ps_read_executable(ps_program *program, const rt_file *file, rt_error *error);
/* `file` is named if it does not fit. */
bool ps_add_segment(ps_program *program, const rt_file *file, uint32_t address,
                    const uint8_t *bytes, size_t size, rt_error *error);

/* cpe.c */
bool ps_is_cpe(const rt_file *file);
bool ps_read_cpe(ps_program *program, const rt_file *file, rt_error *error);

/* yaroze.c */
bool ps_is_script(const rt_file *file);
bool ps_read_script(ps_program *program, const rt_file *file, rt_error *error);
/* Reads an executable, with the `auto` script beside it if that loads it. */
bool ps_read_with_script(ps_program *program, const rt_file *file, rt_error *error);
/* Whether its code calls where libps would be, and has nothing there of its own. */
bool ps_calls_libps(const ps_program *program);
/* A Net Yaroze always has its boot disc in the drive. Its programs get one with no files. */
bool ps_insert_boot_disc(ps_program *program, rt_error *error);

/* bios.c. Runs the user's BIOS until the kernel is ready for the program. */
bool ps_boot_bios(ps *board, const rt_file *bios, const ps_program *program, rt_error *error);

#endif
