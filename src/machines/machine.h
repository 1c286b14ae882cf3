/* The descriptor behind which each machine stands. */
#ifndef RT_MACHINES_MACHINE_H
#define RT_MACHINES_MACHINE_H

#include "core/file.h"
#include "core/trace.h"

typedef struct rt_model {
    const char *name;
    uint32_t clock_hz;
    uint32_t cycles_per_field;
    uint32_t cycles_per_line;
    uint32_t blank_cycles; /* a field starts with its vertical blank, which is this long */
} rt_model;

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

    /* Set by the caller, between runs. */
    rt_observer *observer;
    bool shortcuts;
    uint8_t *picture; /* RGB, drawn into while it is not NULL */
} rt_machine;

struct rt_machine_type {
    const char *name;
    const char *title;
    const char *timing; /* its grade */
    const char *firmware;
    const rt_cpu *cpu;
    const rt_model *models;
    unsigned model_count;
    unsigned picture_width, picture_height;
    const char *const *buttons; /* in the order of their bits, then NULL */
    const char *sources[RT_MAX_SOURCES];
    const char *windows[RT_MAX_WINDOWS];
    /* For the unattended player: the button that starts games, those that act, and those that
     * move. */
    uint32_t start_button, action_buttons, direction_buttons;

    bool (*recognises)(const rt_file *file);
    /* Powers on with the program loaded. A NULL model is the one that the program asks for. */
    rt_machine *(*create)(rt_heap *heap, const rt_file *file, const rt_model *model,
                          rt_error *error);
    /* Runs to the end of the field. Returns NULL, or why the program cannot go on. */
    const char *(*run_field)(rt_machine *machine);
    void (*set_buttons)(rt_machine *machine, uint32_t buttons);
    /* Called after the state has been overwritten by a snapshot. */
    void (*restored)(rt_machine *machine);

    rt_cycle (*now)(const rt_machine *machine);
    rt_beam (*beam)(const rt_machine *machine);
    /* Starts a trace at the next instruction. */
    void (*trace)(rt_machine *machine, rt_trace *trace);
    uint8_t (*byte_at)(const rt_machine *machine, rt_location location);
    rt_place (*place_of)(const rt_machine *machine, rt_location location);
    /* RT_NOWHERE if this program has no such place. */
    rt_location (*location_of)(const rt_machine *machine, rt_place place);
    /* The name of the hardware register at an address, or NULL. */
    const char *(*register_name)(uint32_t address);
};

/* Every machine, then NULL. */
extern const rt_machine_type *const rt_machine_types[];

/* Counts an occurrence of a fault. If that returns a fault, the caller describes it. */
rt_fault *rt_machine_fault(rt_machine *machine, rt_rule rule, rt_severity severity,
                           rt_location location);

/* For a fault whose severity is known only later: note the moment now, and count it then. */
rt_beam rt_machine_suspect(rt_machine *machine);
rt_fault *rt_machine_past_fault(rt_machine *machine, rt_rule rule, rt_severity severity,
                                rt_location location, rt_beam moment);

#endif
