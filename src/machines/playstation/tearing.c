/* The rule `tearing`: the beam shows lines of VRAM while the GPU is at work on them. */
#include "machines/playstation/playstation.h"

/* So many torn fields, each this soon after the last, are not a change of scene. */
enum { REPEATS = 8, REPEAT_FIELDS = 16 };

static void report(ps *board, const ps_job *job, ps_box shown, rt_cycle moment)
{
    ps_state *state = &board->state;
    ps_video *video = &state->video;
    if (video->tears && video->torn_field == state->field)
        return;
    video->tears = state->field - video->torn_field <= REPEAT_FIELDS ? video->tears + 1 : 1;
    video->torn_field = state->field;
    rt_fault *fault = rt_machine_past_fault(&board->machine, RT_RULE_TEARING,
                                            video->tears >= REPEATS ? RT_ERROR : RT_NOTE,
                                            job->origin, job->moment);
    if (!fault)
        return;
    bool was_flipped = job->shown.x != shown.left || job->shown.y != shown.top;
    fault->cause = was_flipped ? "early-flip" : "one-buffer";
    rt_describe_fault(fault,
                      was_flipped
                          ? "Wait for the GPU (DrawSync) before putting its buffer on display."
                          : "Draw into a second buffer, and swap the two in the vertical blank.",
                      "The GPU was drawing what was sent from here into the area on display, at "
                      "(%d, %d), as the beam showed it from line %u on.",
                      shown.left, shown.top, ps_line_at(video, moment));
}

static void judge(ps *board, const ps_job *job, ps_box shown, rt_cycle until)
{
    const ps_video *video = &board->state.video;
    ps_box box = ps_overlap(job->box, shown);
    if (ps_is_empty(box))
        return;
    unsigned shift = PS_FINE + ps_is_tall(&board->state.gpu.display);
    rt_cycle enters =
        video->picture_start + ((uint64_t)(box.top - shown.top) * video->line_length >> shift);
    rt_cycle leaves =
        video->picture_start + ((uint64_t)(box.bottom - shown.top) * video->line_length >> shift);
    rt_cycle from = RT_MAX(RT_MAX(enters, video->checked_until), job->from);
    if (from < RT_MIN(RT_MIN(leaves, until), job->to))
        report(board, job, shown, from);
}

void ps_check_tearing(ps *board, rt_cycle until)
{
    ps_gpu *gpu = &board->state.gpu;
    ps_box shown = ps_display_box(&gpu->display);
    unsigned kept = 0;
    for (unsigned i = 0; i < gpu->job_count; i++) {
        const ps_job *job = &gpu->jobs[i];
        if (gpu->display.is_on && !ps_spared_lines(&gpu->settings))
            judge(board, job, shown, until);
        if (job->to > until)
            gpu->jobs[kept++] = *job;
        else if (i + 1 == gpu->job_count)
            gpu->job_open_until = 0;
    }
    gpu->job_count = kept;
    board->state.video.checked_until = until;
}
