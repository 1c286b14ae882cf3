/* The atlas: what the HTML report shows beyond the summary. Chosen frames are mapped cycle by
 * cycle, and a sample of the run is counted instruction by instruction. */
#ifndef RT_ANALYSIS_ATLAS_H
#define RT_ANALYSIS_ATLAS_H

#include "analysis/replay.h"
#include "core/packing.h"

enum {
    RT_MAX_FINDING_MAPS = 32, /* beyond the maps that are made for other reasons */
    RT_MAX_MAP_PICTURES = 9,
    RT_SAMPLED_FIELDS = 256,
};

/* In a map, moments count from the start of its frame.
 *
 * A machine may report a whole call's stolen cycles at once, which is how the slices have them.
 * These are from the replay by instruction, and so are where they fell. */
typedef struct rt_mapped_theft {
    uint32_t start, cycles;
} rt_mapped_theft;

typedef struct rt_mapped_picture {
    uint32_t end; /* of its field */
    rt_packed pixels;
} rt_mapped_picture;

/* A frame as another model draws it, from the same state. */
typedef struct rt_overlay {
    const rt_model *model;
    rt_video_log video;
} rt_overlay;

typedef struct rt_beam_map {
    rt_frame_detail detail; /* its number is RT_NONE if it is a field outside the frames */
    bool is_unsteady;       /* the beam stopped or started afresh in it */
    /* Each instruction's start, its cycles without those stolen, and its index in the atlas. */
    rt_packed_table steps;
    RT_ARRAY(rt_mapped_theft) thefts;
    RT_ARRAY(rt_mapped_picture) pictures;
    rt_video_log video;            /* of the whole fields, by the machine's clock */
    RT_ARRAY(rt_overlay) overlays; /* on a machine with no raster */
} rt_beam_map;

/* Where a finding first came. Each member is RT_NONE if there is none. */
typedef struct rt_finding_place {
    uint32_t frame, map, cycle;
} rt_finding_place;

/* Its count and cycles are of the sample. Code that is rewritten has one for each form. */
typedef struct rt_known_instruction {
    rt_location location;
    uint32_t other_form; /* the next at its location, round a ring */
    rt_listed_instruction listed;
} rt_known_instruction;

/* The lines that ran, and those about them; the others are NULL. */
typedef struct rt_source_excerpt {
    const char *file;
    RT_ARRAY(const char *) lines;
} rt_source_excerpt;

typedef struct rt_extent {
    rt_location first, end;
} rt_extent;

struct rt_atlas {
    RT_ARRAY(rt_beam_map) maps;
    uint32_t typical;         /* its map, or RT_NONE */
    rt_finding_place *places; /* one for each finding */
    RT_ARRAY(rt_known_instruction) instructions;
    rt_extent *extents; /* one for each function */
    RT_ARRAY(rt_source_excerpt) sources;
    rt_cycle sampled_cycles;
};

/* atlas.c. The result's details that were asked for are mapped too. */
const rt_atlas *rt_make_atlas(rt_measurement *measured, const rt_run_result *result,
                              const char *functions, rt_heap *heap);

/* census.c. Numbers the instructions that the replays come across. */
typedef struct rt_census {
    rt_measurement *measured;
    rt_heap *heap;
    rt_atlas *atlas;
    uint32_t *latest; /* by location: the index of the form last seen there, plus 1 */
} rt_census;

/* For a step filter whose context starts with a census. */
void rt_enrol_instruction(void *census, const rt_instruction *instruction, bool is_wait);
/* Counts the sample, and finds the source of all that has been enrolled. */
void rt_finish_census(rt_census *census, const rt_run_result *result);

#endif
