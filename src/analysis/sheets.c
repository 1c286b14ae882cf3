/* Keeping worksheets. */
#include "analysis/sheets.h"

void rt_add_sheet(rt_heap *heap, rt_sheets *sheets, const rt_worksheet *sheet)
{
    rt_sheet_index added = {.first = (uint32_t)sheets->works.count};
    for (unsigned kind = 0; kind < RT_MAX_WORK_KINDS; kind++) {
        const rt_work *work = &sheet->of[kind];
        if (!work->count && !work->pixels && !work->cycles)
            continue;
        added.kinds |= 1U << kind;
        *RT_PUSH(heap, sheets->works) = *work;
    }
    *RT_PUSH(heap, sheets->index) = added;
}

const rt_work *rt_work_in(const rt_sheets *sheets, size_t frame, unsigned kind)
{
    static const rt_work none;
    rt_sheet_index its = sheets->index.items[frame];
    if (!(its.kinds >> kind & 1))
        return &none;
    for (uint32_t before = its.kinds & ((1U << kind) - 1); before; before &= before - 1)
        its.first++;
    return &sheets->works.items[its.first];
}
