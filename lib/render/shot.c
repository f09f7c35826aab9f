// Animation: collects key frames from the timeline and the preset motions, and interpolates them for a frame, numbers
// linearly and points on a cubic Hermite spline.
#include "render/shot.h"

#include "io/text/schedule.h"

#include <string.h>

#define AT(field) offsetof(trn_render_params, field)

static const char ANIMATED_KEYS[] =
    "camera|target|fov|turn|view_from|view_height|hour|sun_from|sun_height|exposure|haze|fog|"
    "clouds|clock|wind|time|fire.glow|fire.smoke|clouds.height|weather.rain|weather.snow|weather.lightning";

// A later key for the same frame replaces the earlier.
static void add_key(trn_shot *shot, trn_key_frame key) {
    int at = 0;
    while (at < shot->count && (shot->keys[at].offset < key.offset ||
                                (shot->keys[at].offset == key.offset && shot->keys[at].frame < key.frame)))
        at++;
    if (at == shot->count || shot->keys[at].offset != key.offset || shot->keys[at].frame != key.frame)
        memmove(shot->keys + at + 1, shot->keys + at, (size_t)(shot->count++ - at) * sizeof key);
    shot->keys[at] = key;
}

static void add_ramp(trn_shot *shot, size_t offset, double from, double to, int64_t last) {
    add_key(shot, (trn_key_frame){last, offset, false, {to}});
    add_key(shot, (trn_key_frame){0, offset, false, {from}});
}

static trn_status add_entry(trn_job *job, const trn_entry *entry, trn_point_finder *find, const void *context,
                            trn_shot *shot) {
    static const struct {
        const trn_param *table;
        size_t offset;
    } groups[] = {{trn_picture_param_table, AT(picture)},
                  {trn_look_param_table, AT(look)},
                  {trn_view_param_table, AT(view)},
                  {trn_weather_param_table, AT(weather)}};
    trn_render_params set = {.picture.kind = 0};
    if (trn_choice_index(ANIMATED_KEYS, entry->key) < 0)
        return trn_misuse(job, "'%.40s' cannot change in a shot; these can: %s", entry->key, ANIMATED_KEYS);
    for (int i = 0; i < TRN_COUNT(groups); i++) {
        const trn_param *param = trn_find_param(groups[i].table, entry->key);
        if (!param)
            continue;
        trn_key_frame key = {entry->first, groups[i].offset + param->offset, param->type == TRN_POINT};
        const void *field = (char *)&set + key.offset;
        TRN_TRY(trn_set_param(job, param, (char *)&set + groups[i].offset, entry->value, NULL));
        if (key.is_point ? !((const trn_point *)field)->given : isnan(*(const double *)field))
            return trn_misuse(job, "%s: a key frame needs a value", entry->key);
        if (key.is_point)
            TRN_TRY(find(job, context, field, key.offset == AT(view.position), key.values));
        else
            key.values[0] = *(const double *)field;
        key.has_height = key.is_point && !isnan(((const trn_point *)field)->z);
        add_key(shot, key);
        key.frame = entry->last;
        add_key(shot, key);
    }
    return TRN_OK;
}

trn_status trn_plan_shot(trn_job *job, const trn_render_params *params, double fire_minutes, trn_point_finder *find,
                         const void *context, trn_shot *shot) {
    const trn_motion_params *motion = &params->motion;
    trn_schedule schedule;
    TRN_TRY(trn_read_schedule(job, motion->timeline, &motion->keys, "frame", &schedule));
    *shot = (trn_shot){0};
    TRN_NEW(job, shot->keys, 2 * schedule.count + 2);
    int64_t frames = motion->frames == TRN_AUTO ? 0 : motion->frames;
    bool is_idle =
        !schedule.count && !params->look.paths && isinf(params->look.felling) && params->picture.kind == TRN_VIEW;
    // A turntable's last frame leads back to its first.
    if (frames && (motion->motion == TRN_TURNTABLE || (motion->motion == TRN_MOTION_AUTO && is_idle)))
        add_ramp(shot, AT(view.turn), params->view.turn, params->view.turn + 360, frames);
    if (frames && motion->motion == TRN_DAY)
        add_ramp(shot, AT(picture.hour), trn_or(params->picture.hour, 4), trn_or(params->picture.hour, 4) + 24, frames);
    if (frames && motion->motion == TRN_MOTION_FIRE && isnan(fire_minutes))
        return trn_fail(job, "motion=fire: nothing has burnt on this terrain; run tburn first");
    if (frames && motion->motion == TRN_MOTION_FIRE)
        add_ramp(shot, AT(look.fire_time), 0, fire_minutes, frames - 1);
    for (int i = 0; i < schedule.count; i++) {
        trn_status status = add_entry(job, &schedule.entries[i], find, context, shot);
        if (status != TRN_OK) {
            trn_prefix_error(job, "%s", schedule.entries[i].place);
            return status;
        }
    }
    return TRN_OK;
}

// The spline's velocity at a key: the mean between its neighbours, or 0 where the point is held.
static double velocity_at(const trn_key_frame *key, const trn_key_frame *first, const trn_key_frame *last, int axis) {
    const trn_key_frame *before = key - (key > first), *after = key + (key < last);
    for (const trn_key_frame *other = before; other <= after; other++)
        if (other != key && other->values[0] == key->values[0] && other->values[1] == key->values[1] &&
            other->values[2] == key->values[2])
            return 0;
    return (after->values[axis] - before->values[axis]) / (double)(after->frame - before->frame);
}

// Numbers change evenly between their keys, and points follow a spline.
static void interpolate(const trn_key_frame *first, const trn_key_frame *last, int64_t frame, void *field) {
    const trn_key_frame *from = first;
    bool has_height = false;
    for (const trn_key_frame *key = first; key <= last; key++) {
        from = key->frame <= frame ? key : from;
        has_height |= key->has_height;
    }
    const trn_key_frame *to = from + (from < last && frame > from->frame);
    double span = (double)(to->frame - from->frame), t = span > 0 ? (double)(frame - from->frame) / span : 0, values[3];
    for (int k = 0; k < 3; k++) {
        double change = to->values[k] - from->values[k];
        values[k] = from->values[k] + t * change;
        if (from->is_point && span > 0)
            values[k] += t * (1 - t) *
                         ((1 - t) * (span * velocity_at(from, first, last, k) - change) -
                          t * (span * velocity_at(to, first, last, k) - change));
    }
    // A path with no heights at all follows the ground.
    if (from->is_point)
        *(trn_point *)field = (trn_point){true, TRN_IN_CELLS, values[0], values[1], has_height ? values[2] : NAN};
    else
        *(double *)field = values[0];
}

trn_render_params trn_frame_of(const trn_render_params *params, const trn_shot *shot, int64_t frame) {
    trn_render_params now = *params;
    now.look.clock += (double)frame * params->motion.speed / params->motion.fps;
    for (const trn_key_frame *first = shot->keys, *last = first; first < shot->keys + shot->count; first = ++last) {
        while (last + 1 < shot->keys + shot->count && last[1].offset == first->offset)
            last++;
        interpolate(first, last, frame, (char *)&now + first->offset);
    }
    return now;
}

// The first frame after `from` with a key of the wind or the clock, and at most `last`.
static int64_t next_change_of_wind(const trn_shot *shot, int64_t from, int64_t last) {
    for (const trn_key_frame *key = shot->keys; key < shot->keys + shot->count; key++)
        if (key->frame > from && (key->offset == AT(look.wind) || key->offset == AT(look.clock)))
            last = trn_min(key->frame, last);
    return last;
}

// Between their keys both wind and clock change evenly, so the trapezoid rule is exact.
double trn_wind_run(const trn_render_params *params, const trn_shot *shot, int64_t frame) {
    bool is_steady = !trn_shot_changes(shot, AT(look.wind));
    int64_t reached = is_steady ? frame : 0;
    trn_look_params before = trn_frame_of(params, shot, reached).look;
    double run = before.wind * before.clock;
    while (reached < frame) {
        reached = next_change_of_wind(shot, reached, frame);
        trn_look_params after = trn_frame_of(params, shot, reached).look;
        run += 0.5 * (before.wind + after.wind) * (after.clock - before.clock);
        before = after;
    }
    return run;
}

bool trn_shot_changes(const trn_shot *shot, size_t offset) {
    for (int i = 0; i < shot->count; i++)
        if (shot->keys[i].offset == offset)
            return true;
    return false;
}
