/* The descriptor behind which each machine stands. */
#ifndef RT_MACHINES_MACHINE_H
#define RT_MACHINES_MACHINE_H

#include "core/trace.h"
#include "machines/firmware.h"
#include "machines/traps.h"
#include "machines/video_log.h"

/* Where the picture lies on the raster, in the lines and cycles that `beam` gives. It may run on
 * past the last line, and past either end of a line. A machine with no raster leaves all of this 0,
 * and logs strokes. */
typedef struct rt_raster {
    uint32_t first_line;                  /* with which a field starts */
    uint32_t picture_line, picture_lines; /* its top, and its height */
    double picture_cycle, picture_cycles; /* its left edge on that line, and its width */
    double cycle_width;                   /* on the screen, where a line is 1 high */
} rt_raster;

typedef struct rt_model {
    const char *name;
    uint32_t clock_hz;
    uint32_t cycles_per_field;
    uint32_t cycles_per_line;
    /* A field starts with its vertical blank, which is this long; 0 if programs make nothing of it.
     */
    uint32_t blank_cycles;
    unsigned picture_width, picture_height;
    bool by_name_only; /* `all` leaves it out, for its frames are another model's */
    /* The program sets the length of its fields, and `cycles_per_field` holds only until it does.
     * An overrun stretches its field. */
    bool has_own_period;
    /* The program can switch to the field and raster of any of these, and tells of it by its
     * period. */
    unsigned video_mode_count;
    const struct rt_model *video_modes;
    rt_raster raster;
} rt_model;

static inline bool rt_has_raster(const rt_model *model)
{
    return model->raster.picture_lines != 0;
}

/* Where the beam is at a moment soon after that of `beam`, in cycles from the start of line 0. */
static inline uint32_t rt_beam_position(const rt_model *model, rt_beam beam, rt_cycle moment)
{
    uint32_t since = (uint32_t)moment - beam.clock;
    return (beam.line * model->cycles_per_line + beam.cycle + since) % model->cycles_per_field;
}

/* Something that a machine counts with RT_EVENT_COUNT. */
typedef struct rt_count_kind {
    const char *key, *text; /* for JSON, and for people */
    const char *each;       /* "vector", if a function's cycles a vector are wanted; else NULL */
} rt_count_kind;

/* A chip that works beside the processor, and tells of it with RT_EVENT_WORK. */
typedef struct rt_device {
    const char *name; /* NULL if the machine has none */
    struct {
        const char *key, *text;
    } kinds[RT_MAX_WORK_KINDS];
} rt_device;

/* A bit for each button or key. */
typedef struct rt_buttons {
    uint64_t words[2];
} rt_buttons;

/* What a machine is switched on with. */
typedef struct rt_media {
    rt_file program;
    RT_ARRAY(rt_file) companions; /* the other files that the program is made of */
    const char *executable;       /* the one with its code, if the program is a script; else NULL */
    const char *folder;           /* within which such a script may read; NULL for its own */
    rt_firmware firmware;
    rt_file save; /* a cartridge's saved data; no bytes if there is none */
    bool is_raw;  /* the program is a plain binary, to be placed and started at... */
    uint32_t load_address;
} rt_media;

typedef struct rt_machine_type rt_machine_type;
typedef struct rt_watch rt_watch;

/* The part of a running machine that is the same for all. */
typedef struct rt_machine {
    const rt_machine_type *type;
    const rt_model *model;
    rt_location location_count;
    void *state; /* plain data: a snapshot is a copy of it */
    size_t state_size;
    rt_watch *watch; /* within the state */

    char stopped[400]; /* why the program cannot go on, or empty */
    /* Of a crash by an exception that nothing handled: when it was raised, and whether that was for
     * what a sound instruction was given to work on. */
    rt_cycle failed_at;
    bool has_failed_instruction;
    bool may_skip; /* passes of the wait that rt_pass_mark has just found it staying in */

    /* Set by the caller, between runs. */
    rt_observer *observer;
    bool shortcuts;
    uint8_t *picture; /* RGB, drawn into while it is not NULL */
    /* Added to while it is not NULL, which on a raster is only while there is a picture too.
     * rt_machine_restored is called after it changes, so a machine can send its video memory down
     * the slow path then. */
    rt_video_log *video;
    rt_traps traps; /* the same goes for these */
} rt_machine;

struct rt_machine_type {
    const char *name;
    const char *title;
    const char *timing; /* its grade */
    rt_firmware_needs firmware;
    const char *why_no_saves; /* NULL if `create` takes a save file */
    const rt_cpu *cpu;
    const rt_model *models;
    unsigned model_count;
    const char *const *buttons; /* in the order of their bits, then NULL */
    const char *sources[RT_MAX_SOURCES];
    /* Memory that only the handlers of devices write is RT_INPUT_DEVICE, and not RT_INPUT_HANDLER.
     */
    bool has_device_handlers;
    bool has_fixed_vectors; /* each source has its own, which a program cannot move */
    const char *thieves[RT_MAX_THIEVES];
    rt_count_kind counts[RT_MAX_COUNTS];
    rt_device device;
    const char *windows[RT_MAX_WINDOWS];
    const char *video_parts[RT_MAX_VIDEO_PARTS]; /* what a logged write can go to */
    /* For the unattended player, among the first 32: the buttons that start games, those that act,
     * and those that move. */
    uint32_t start_buttons, action_buttons, direction_buttons;

    bool (*recognises)(const rt_file *file);
    /* Whether a file that is too large to be read, and is only mapped, is a disc of this machine's.
     * May itself be NULL. */
    bool (*recognises_disc)(const rt_file *file);
    /* Lists the program's companions, and drops the firmware that it will not use. May be NULL. */
    bool (*gather)(rt_heap *heap, rt_media *media, rt_error *error);
    /* Powers on with the program loaded. A NULL model is the one that the program asks for. */
    rt_machine *(*create)(rt_heap *heap, const rt_media *media, const rt_model *model,
                          rt_error *error);
    /* Runs to the end of the field. Returns NULL, or why the program cannot go on. */
    const char *(*run_field)(rt_machine *machine);
    void (*set_buttons)(rt_machine *machine, rt_buttons buttons);
    /* Stores a byte between fields. False if the location is not RAM. */
    bool (*poke)(rt_machine *machine, rt_location location, uint8_t value);
    /* Rebuilds all that it keeps outside its state. For rt_machine_restored. */
    void (*restored)(rt_machine *machine);
    /* Does the work that shortcuts have put off, before a state is saved. May be NULL. */
    void (*settle)(rt_machine *machine);
    /* Traps the stores to a location's word, or no longer. NULL for a processor of bytes. */
    void (*trap_stores)(rt_machine *machine, rt_location location, bool is_trapped);
    /* Called when the mark at a location may be about to change. May be NULL. */
    void (*remarked)(rt_machine *machine, rt_location location);

    rt_cycle (*now)(const rt_machine *machine);
    rt_beam (*beam)(const rt_machine *machine);
    rt_instruction (*next_instruction)(const rt_machine *machine);
    /* Starts a trace at the next instruction. */
    void (*trace)(rt_machine *machine, rt_trace *trace);
    uint8_t (*byte_at)(const rt_machine *machine, rt_location location);
    rt_place (*place_of)(const rt_machine *machine, rt_location location);
    /* RT_NOWHERE if this program has no such place. */
    rt_location (*location_of)(const rt_machine *machine, rt_place place);
    /* The name of the hardware register at an address, or NULL. */
    const char *(*register_name)(uint32_t address);
    /* The name of the firmware's routine at a location, or NULL. May itself be NULL. */
    const char *(*routine_name)(const rt_machine *machine, rt_location location);
    /* Where a store to an address goes now. NULL if that is always where a read comes from. */
    rt_location (*stored_at)(const rt_machine *machine, uint32_t address);
    /* The address of the word that an interrupt from this source has just taken its target from, or
     * RT_NONE if it took none. May itself be NULL. */
    uint32_t (*vector_of)(const rt_machine *machine, unsigned source);
};

static inline unsigned rt_count_kinds(const rt_machine_type *type)
{
    unsigned kinds = 0;
    while (kinds < RT_MAX_COUNTS && type->counts[kinds].key)
        kinds++;
    return kinds;
}

static inline unsigned rt_work_kinds(const rt_machine_type *type)
{
    unsigned kinds = 0;
    while (kinds < RT_MAX_WORK_KINDS && type->device.kinds[kinds].key)
        kinds++;
    return kinds;
}

/* A reason for stopping that starts with this is explained as a wild-jump. The machine must stop
 * at the same instruction whatever the observer has marked. */
#define RT_CRASHED "it crashed: "

/* Every machine, then NULL. */
extern const rt_machine_type *const rt_machine_types[];

/* Keeps the first reason that is given. The machine then ends its field. */
void rt_machine_stop(rt_machine *machine, const char *format, ...) RT_PRINTF(2, 3);

/* Call after the state has been overwritten, or the observer changed. A stop is forgotten. */
void rt_machine_restored(rt_machine *machine);

/* The last thing that `run_field` does, and what it returns. `period` is as in RT_EVENT_FIELD. */
const char *rt_machine_end_field(rt_machine *machine, uint32_t period);
/* Counts an occurrence of a fault. If that returns a fault, the caller describes it. */
rt_fault *rt_machine_fault(rt_machine *machine, rt_rule rule, rt_severity severity,
                           rt_location location);

/* A fault has just made the program miss what it waits for, or is about to wait for. */
void rt_machine_oversleeps(rt_machine *machine);

/* For a fault whose severity is known only later: note the moment now, and count it then. */
rt_beam rt_machine_suspect(rt_machine *machine);
rt_fault *rt_machine_past_fault(rt_machine *machine, rt_rule rule, rt_severity severity,
                                rt_location location, rt_beam moment);

#endif
