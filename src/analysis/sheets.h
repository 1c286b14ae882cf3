/* A worksheet for each frame of a run. Most kinds of work are absent from a frame, and take no
 * room.
 */
#ifndef RT_ANALYSIS_SHEETS_H
#define RT_ANALYSIS_SHEETS_H

#include "core/events.h"

typedef struct rt_sheet_index {
    uint32_t first; /* of its works */
    uint32_t kinds; /* a bit for each that it has */
} rt_sheet_index;

/* All zero is empty. */
typedef struct rt_sheets {
    RT_ARRAY(rt_sheet_index) index;
    RT_ARRAY(rt_work) works;
} rt_sheets;

void rt_add_sheet(rt_heap *heap, rt_sheets *sheets, const rt_worksheet *sheet);
const rt_work *rt_work_in(const rt_sheets *sheets, size_t frame, unsigned kind);

#endif
