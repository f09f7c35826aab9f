// Looks up the shapes and lamps near each sample in a town's grids, for *.simd.c.
#ifndef TRN_RENDER_TOWNS_LOOKUP_H
#define TRN_RENDER_TOWNS_LOOKUP_H

#include "render/towns/streets.h"
#include "render/towns/surfaces.h"

// A field of each lane's item in an array.
#define ITEM_FIELD(items, index, field) \
    v_gather((const float *)(const void *)&(items)->field, (index) * (int32_t)(sizeof *(items) / 4))

// Gives the samples' places from the map's corner, and returns those that lie where there may be anything.
V_INLINE vi place_in_town(const trn_streets *streets, const ray *r, vf at[2]) {
    vi inside = vi_all(-1);
    for (int k = 0; k < 2; k++) {
        at[k] = r->at[k] + streets->origin[k];
        inside &= (at[k] > streets->low[k]) & (at[k] < streets->high[k]);
    }
    for (int k = 0; k < 2; k++)
        at[k] = v_where(inside, at[k]);
    return inside;
}

// Where each lane is in the list of its cell.
typedef struct {
    const int32_t *lists;
    vi next, end;
} list_walk;

V_INLINE list_walk begin_walk(const trn_town_grid *grid, const vf at[2], vi lanes) {
    vi column = v_to_int(at[0] * grid->per_metre) & (grid->side - 1),
       row = v_to_int(at[1] * grid->per_metre) & (grid->side - 1);
    vi cell = lanes & (row * grid->side + column);
    return (list_walk){grid->lists, lanes & vi_gather(grid->starts, cell), lanes & vi_gather(grid->starts + 1, cell)};
}

// Gives the lanes that have another item, and its number. Returns whether there are any.
V_INLINE bool walk_on(list_walk *walk, vi *lanes, vi *item) {
    *lanes = walk->next < walk->end;
    if (!v_any(*lanes))
        return false;
    *item = *lanes & vi_gather(walk->lists, *lanes & walk->next);
    walk->next += 1;
    return true;
}

// From 1 where samples are small enough to show streets, to 0 where only their share of the ground is known.
V_INLINE vf shows_streets(const ray *r) {
    return v_smoothstep(2 * TRN_STREET_MARGIN, TRN_STREET_MARGIN, r->footprint);
}

V_INLINE vf paved_share(const trn_paving_map *map, const vf at[2]) {
    texel_spot texel;
    vf texels[4];
    find_plane_texels((at[0] - map->corner[0]) * map->per_metre - 0.5f,
                      (at[1] - map->corner[1]) * map->per_metre - 0.5f, map->width, map->height - 1, vi_all(0), &texel);
    gather_texels(map->shares, &texel, texels);
    return v_min(blend_texels(&texel, texels), v_all(1));
}

#endif
