// An ignition on a cell that does not burn. Patchiness is our invention, and gives way, and a fire on a town's paving
// moves to fuel near by. Any other cause is named.
#include "core/bulk.h"
#include "fire/ignition.h"

#include <inttypes.h>

trn_status trn_dry_patch(trn_job *job, const trn_igniter *igniter, int64_t x, int64_t y) {
    trn_fire *fire = igniter->fire;
    int32_t first = trn_fire_index(fire, x, y), *patch;
    if (!fire->ground_damp || trn_can_burn(igniter, x, y))
        return TRN_OK;
    trn_fire_cell dried = fire->cells[first];
    dried.damp = (unsigned)fire->ground_damp[first] & 15;
    if (!trn_cell_burns(igniter->now, dried))
        return TRN_OK;
    int64_t count = 1, room = 256;
    TRN_NEW(job, patch, room);
    patch[0] = first;
    fire->cells[first] = dried;
    for (int64_t done = 0; done < count; done++) {
        TRN_TRY(trn_poll(job, done));
        if (count + 9 > room) {
            room *= 2;
            TRN_GROW(job, patch, count, room);
        }
        for (int k = 0; k < 9; k++) {
            int32_t other = patch[done] + (k / 3 - 1) * fire->stride + k % 3 - 1;
            if (fire->cells[other].damp > fire->ground_damp[other]) {
                fire->cells[other].damp = (unsigned)fire->ground_damp[other] & 15;
                patch[count++] = other;
            }
        }
    }
    trn_free(job, patch);
    return TRN_OK;
}

// The text is NULL if memory ran out.
static const char *why_too_damp(trn_job *job, const trn_igniter *igniter, int32_t index) {
    trn_fire_cell cell = igniter->fire->cells[index];
    cell.damp = 0;
    if (trn_cell_burns(igniter->now, cell))
        return "the ground is too damp, by the key damp or the layers flow and moisture";
    return trn_format(job, "the fuel is too damp, at a dead fuel moisture of %.3g from the key moisture or the weather",
                      igniter->weather->periods[igniter->period].moisture.dead[0]);
}

static const char PAVED[] = "the ground has no fuel: it is paved, and nothing near it can burn";

static trn_status why_no_fuel(trn_job *job, const trn_igniter *igniter, int64_t x, int64_t y, const char **cause) {
    static const struct {
        const char *layer, *cause;
        float least;
    } COVERS[] = {{"streets", PAVED, 0},
                  {"water", "the ground is under water", 0},
                  {"burn", "the ground has burnt already", 0},
                  {"ice", "the ground is under ice", 0.05f},
                  {"snowpack", "the ground is under snow", 0.05f}};
    const trn_site *site = igniter->fire->site;
    const trn_header *header = &igniter->terrain->header;
    trn_raster cell;
    TRN_TRY(trn_load(job, igniter->terrain, (trn_rect){x, y, 1, 1}, TRN_ALL_LAYERS, &cell));
    *cause = site->plan ? "the ground has no fuel: it is bare, its fuel model does not burn, or the plan clears it"
                        : "the ground has no fuel: it is bare, or its fuel model does not burn";
    for (int i = 0; i < TRN_COUNT(COVERS); i++) {
        int layer = trn_find_layer(header, COVERS[i].layer);
        if (layer >= 0 && trn_value_at(header, &cell, layer, x, y) > COVERS[i].least)
            *cause = COVERS[i].cause;
    }
    float height = trn_value_at(header, &cell, 0, x, y);
    if (isnan(height))
        *cause = "the ground is a void";
    else if (height < trn_sea_level(header))
        *cause = "the ground is in the sea";
    else if (trn_site_mask(site, ((double)x + 0.5) * header->place.cell_x, ((double)y + 0.5) * header->place.cell_y) <
             0.5f)
        *cause = "the ground is outside the mask";
    return TRN_OK;
}

trn_status trn_move_or_refuse(trn_job *job, const trn_igniter *igniter, const char *name, int64_t x, int64_t y,
                              double time) {
    const trn_fire *fire = igniter->fire;
    const char *cause;
    if (fire->cells[trn_fire_index(fire, x, y)].model)
        cause = why_too_damp(job, igniter, trn_fire_index(fire, x, y));
    else
        TRN_TRY(why_no_fuel(job, igniter, x, y, &cause));
    if (!cause || !name)
        return TRN_FAILED;
    bool has_moved = false;
    TRN_TRY(cause == PAVED ? trn_light_beside_paving(job, igniter, x, y, time, &has_moved) : TRN_OK);
    if (has_moved)
        return TRN_OK;
    int64_t least = INT64_MAX, nearest[2] = {0};
    for (int64_t row = 0; row < fire->height; row++) {
        TRN_TRY(trn_check_cancelled(job));
        for (int64_t column = 0; (row - y) * (row - y) < least && column < fire->width; column++) {
            int64_t squared = (column - x) * (column - x) + (row - y) * (row - y);
            if (squared < least && trn_can_burn(igniter, column, row)) {
                least = squared;
                nearest[0] = column;
                nearest[1] = row;
            }
        }
    }
    if (least == INT64_MAX)
        return trn_fail(
            job, "%s does not burn: %s; nothing else on the map burns either, so check the fuel and its moisture", name,
            cause);
    return trn_fail(job, "%s does not burn: %s; the nearest fuel is at %" PRId64 ",%" PRId64, name, cause, nearest[0],
                    nearest[1]);
}
