/* The frame loop's twin, with more actors than fit in a field: this is what dropping looks like.
 *
 * The bar has no end, its colours walk down the screen, and the status line counts up the dropped
 * fields. The game runs at the speed of its work. Set kit_policy to KIT_HOLD, and it runs at a
 * steady half rate instead. */
#include "../frame-loop/frame_loop.c" /* NOLINT(bugprone-suspicious-include) */
