// Queues the sparks that start a fire where the user asks: at points, along lines, under a mask or by a blast. One that
// cannot burn is an error, except in a town. Positions are in cells and times in minutes.
#include "fire/ignition.h"

#include "core/bulk.h"
#include "fire/stand.h"

typedef struct {
    trn_igniter igniter;
    int64_t lit, tried, first[2]; // cells of this ignition that burn and that do or do not, and the first of those
    bool dries_patches;           // whether a green patch gives way to it
} lighter;

static trn_status light(trn_job *job, lighter *self, int64_t x, int64_t y, double time) {
    trn_fire *fire = self->igniter.fire;
    if (x < 0 || y < 0 || x >= fire->width || y >= fire->height)
        return TRN_OK;
    if (!self->tried++) {
        self->first[0] = x;
        self->first[1] = y;
    }
    TRN_TRY(self->dries_patches ? trn_dry_patch(job, &self->igniter, x, y) : TRN_OK);
    self->lit += trn_can_burn(&self->igniter, x, y);
    trn_spark(fire, trn_fire_index(fire, x, y), (float)time);
    return TRN_OK;
}

static trn_status locate(trn_job *job, const trn_fire *fire, const char *text, double place[2]) {
    const trn_header *header = &fire->site->header;
    trn_point point;
    if (!trn_parse_point(text, &point))
        return trn_misuse(job, "ignition: '%.60s' is not a point such as 900,1200 or 40%%,60%% or 3500m,-2100m", text);
    TRN_TRY(trn_point_locate(job, &point, &header->place, trn_bounds(header), &place[0], &place[1]));
    if (!(place[0] >= 0 && place[1] >= 0 && place[0] <= fire->width && place[1] <= fire->height))
        return trn_fail(job, "the ignition at %.60s lies outside the map of %dx%d cells", text, fire->width,
                        fire->height);
    place[0] = fmin(place[0], fire->width - 0.5);
    place[1] = fmin(place[1], fire->height - 0.5);
    return TRN_OK;
}

static void set_time(trn_igniter *self, double time) {
    int period = trn_period_at(self->weather, time);
    if (period != self->period)
        trn_set_conditions(self->fire, &self->weather->periods[period], self->now);
    self->period = period;
}

static trn_status light_point(trn_job *job, trn_igniter *igniter, const char *given, double until) {
    char *minutes = trn_format(job, "%s", given);
    double place[2], time = 0;
    if (!minutes)
        return TRN_FAILED;
    const char *text = trn_trim(strsep(&minutes, "@"));
    if (minutes && !(trn_parse_number(trn_trim(minutes), &time) && time >= 0 && time <= 1e6))
        return trn_misuse(job, "ignition: '%.30s' after the @ is not a number of minutes", minutes);
    TRN_TRY(locate(job, igniter->fire, text, place));
    if (time > until)
        return TRN_OK;
    set_time(igniter, time);
    lighter self = {*igniter};
    int64_t x = (int64_t)place[0], y = (int64_t)place[1];
    self.dries_patches = true;
    TRN_TRY(light(job, &self, x, y, time));
    if (self.lit)
        return TRN_OK;
    return trn_move_or_refuse(job, igniter, trn_format(job, "the ignition at %.60s", given), x, y, time);
}

static trn_status walk_line(trn_job *job, lighter *self, const void *text) {
    char *rest = trn_format(job, "%s", (const char *)text);
    double from[2] = {NAN, NAN}, to[2];
    int points = 0;
    if (!rest)
        return TRN_FAILED;
    for (const char *word; (word = strsep(&rest, " \t"));) {
        if (!*word)
            continue;
        TRN_TRY(trn_check_cancelled(job));
        TRN_TRY(locate(job, self->igniter.fire, word, to));
        int64_t steps = points++ ? (int64_t)(2 * (fabs(to[0] - from[0]) + fabs(to[1] - from[1]))) + 1 : -1;
        for (int64_t step = 0; step <= steps; step++)
            TRN_TRY(light(job, self, (int64_t)(from[0] + (to[0] - from[0]) * (double)step / (double)steps),
                          (int64_t)(from[1] + (to[1] - from[1]) * (double)step / (double)steps), 0));
        memcpy(from, to, sizeof from);
    }
    if (points < 2)
        return trn_misuse(job, "ignition.line: give two or more points with blanks between them");
    return TRN_OK;
}

static trn_status walk_mask(trn_job *job, lighter *self, const void *source) {
    trn_source *mask = *(trn_source *const *)source;
    for (int64_t top = 0; top < mask->header.height; top += TRN_BAND_ROWS) {
        trn_field field;
        TRN_TRY(trn_field_load(
            job, mask,
            trn_rect_overlap((trn_rect){0, top, mask->header.width, TRN_BAND_ROWS}, trn_bounds(&mask->header)), 0,
            &field));
        for (int64_t at = 0; at < trn_rect_cells(field.rect); at++)
            if (field.values[at] >= 0.5f)
                TRN_TRY(light(job, self, at % field.rect.w, top + at / field.rect.w, 0));
        trn_field_free(job, &field);
    }
    return self->tried ? TRN_OK : trn_fail(job, "the ignition mask is below 0.5 everywhere, and so lights nothing");
}

// Lights the cells that `walk` visits. Patches stay as they are unless they keep all of those from burning.
static trn_status light_shape(trn_job *job, const trn_igniter *igniter, const char *name,
                              trn_status (*walk)(trn_job *, lighter *, const void *), const void *shape) {
    lighter self = {*igniter};
    TRN_TRY(walk(job, &self, shape));
    self.dries_patches = true;
    TRN_TRY(self.lit ? TRN_OK : walk(job, &self, shape));
    return self.lit ? TRN_OK : trn_move_or_refuse(job, igniter, name, self.first[0], self.first[1], 0);
}

static trn_status light_blast(trn_job *job, const trn_igniter *self, const trn_burn_params *params) {
    trn_fire *fire = self->fire;
    const trn_header *header = &fire->site->header;
    double column, row;
    int32_t before = fire->queue.waiting;
    TRN_TRY(trn_point_locate(job, &params->blast, &header->place, trn_bounds(header), &column, &row));
    double east = column * header->place.cell_x, south = row * header->place.cell_y;
    trn_rect rect =
        trn_rect_overlap(trn_cells_around(&header->place, east, south, params->blast_radius), trn_bounds(header));
    if (trn_rect_empty(rect))
        return trn_fail(job, "the blast lies outside the map of %dx%d cells", fire->width, fire->height);
    trn_blast(fire, east, south, params->blast_radius, 0);
    bool burns = false;
    for (int64_t at = 0; at < trn_rect_cells(rect) && !burns; at++) {
        int64_t x = rect.x + at % rect.w, y = rect.y + at / rect.w;
        TRN_TRY(trn_poll(job, at));
        burns = trn_can_burn(self, x, y) || fire->cells[trn_fire_index(fire, x, y)].has_instances;
    }
    int64_t x = rect.x + rect.w / 2, y = rect.y + rect.h / 2;
    TRN_TRY(burns ? TRN_OK : trn_dry_patch(job, self, x, y));
    if ((burns || trn_can_burn(self, x, y)) && fire->queue.waiting > before)
        return TRN_OK;
    return trn_move_or_refuse(job, self, "the blast", x, y, 0);
}

trn_status trn_igniter_new(trn_job *job, trn_fire *fire, trn_source *terrain, const trn_weather *weather,
                           trn_igniter *self) {
    *self = (trn_igniter){.fire = fire, .terrain = terrain, .weather = weather, .period = -1};
    TRN_NEW(job, self->now, 1);
    set_time(self, 0);
    return TRN_OK;
}

trn_status trn_light_places(trn_job *job, const trn_burn_params *params, trn_igniter *self) {
    for (int i = 0; i < params->ignitions.count; i++)
        TRN_TRY(light_point(job, self, params->ignitions.items[i], trn_burn_until(params)));
    set_time(self, 0);
    for (int i = 0; i < params->lines.count; i++)
        TRN_TRY(light_shape(job, self, trn_format(job, "the ignition along %.60s", params->lines.items[i]), walk_line,
                            params->lines.items[i]));
    return params->blast.given ? light_blast(job, self, params) : TRN_OK;
}

trn_status trn_ignite(trn_job *job, const trn_burn_params *params, trn_source *mask, trn_igniter *self) {
    TRN_TRY(trn_light_places(job, params, self));
    TRN_TRY(mask ? light_shape(job, self, "the ignition mask", walk_mask, &mask) : TRN_OK);
    bool is_lit = trn_names_ignition(params) || mask ? trn_strike_lightning(self, params->lightning)
                                                     : trn_light_good_place(job, self);
    if (!is_lit)
        trn_note(job, TRN_WARNING, "nothing on the map burns, being bare or too damp; see fuel and moisture");
    return trn_check_cancelled(job);
}
