// Where a town has covered the ground, for what would otherwise grow or lie there.
#ifndef TRN_RENDER_TOWNS_PAVING_H
#define TRN_RENDER_TOWNS_PAVING_H

#include <stdbool.h>

struct trn_streets;

// Whether a position in the scene is on a road, a pavement or a yard, or under a building. `streets` may be NULL.
bool trn_is_paved(const struct trn_streets *streets, float east, float south);

#endif
