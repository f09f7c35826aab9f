#include "render/props.h"

#include "grid/materials.h"

// A prop smaller than this many samples is a mere dab.
static const float SMALLEST_MESH = 5;

// Dims the sun's share of the ground along a prop's shadow.
static void cast_shadow(const trn_scene *scene, const trn_thing *thing, const float to_sun[3]) {
    const trn_mip *mip = &scene->mips[0];
    float cell = trn_minf(scene->cell_x, scene->cell_y), radius = (thing->radius + thing->length) / 2,
          length = trn_minf(thing->height / to_sun[2], 400);
    float from = thing->kind == TRN_TREE ? 0.25f * length : 0, step = trn_maxf(radius, cell);
    int dabs = 1 + (int)((length - from) / step);
    for (int dab = 0; dab < dabs; dab++) {
        float along = from + (length - from) * ((float)dab + 0.5f) / (float)dabs,
              own = radius * (thing->form == TRN_CONIFER ? 1.15f - along / length : 1),
              reach = trn_maxf(own, 0.71f * cell);
        double east = thing->x - to_sun[0] * along, south = thing->y - to_sun[1] * along;
        trn_rect rect = trn_rect_overlap(trn_rect_between((int64_t)ceil((east - reach) / scene->cell_x),
                                                          (int64_t)ceil((south - reach) / scene->cell_y),
                                                          (int64_t)floor((east + reach) / scene->cell_x) + 1,
                                                          (int64_t)floor((south + reach) / scene->cell_y) + 1),
                                         (trn_rect){0, 0, mip->width, mip->height});
        uint32_t left =
            256 - (uint32_t)(235 * trn_minf(own / reach, 1) * trn_minf((length - from + 2 * own) / step, 1));
        for (int64_t y = rect.y; y < rect.y + rect.h; y++) {
            for (int64_t x = rect.x; x < rect.x + rect.w; x++) {
                double right = (double)x * scene->cell_x - east, down = (double)y * scene->cell_y - south;
                uint32_t *texel = &scene->normals[y * mip->stride + x];
                if (right * right + down * down <= reach * reach)
                    *texel = (*texel & 0xffffff) | ((*texel >> 24) * left >> 8) << 24;
            }
        }
    }
}

trn_status trn_place_props(trn_job *job, const trn_header *header, const trn_scene *scene,
                           const trn_render_params *params, trn_props *props) {
    const trn_mip *mip = &scene->mips[0];
    float to_sun[3];
    *props = (trn_props){.exaggeration = (float)params->picture.exaggeration};
    TRN_TRY(
        trn_things_of(job, scene->false_colour || !params->light.instances ? NULL : header->instances, &props->list));
    TRN_NEW(job, props->forms, TRN_FORM_COUNT);
    for (int form = 0; form < TRN_FORM_COUNT; form++)
        trn_build_form(form, &props->forms[form]);
    for (int code = 0; code < 256; code++)
        props->linear[code] = (float)trn_linear_from_srgb(code / 255.0);
    trn_sun_direction(&params->picture, to_sun);
    for (trn_thing *thing = props->list.items; thing < props->list.items + props->list.count; thing++) {
        trn_show_burns(thing);
        double east, south;
        trn_thing_position(&header->place, thing, &east, &south);
        thing->x = east - scene->cell_x / 2;
        thing->y = south - scene->cell_y / 2;
        thing->z *= props->exaggeration;
        thing->lift =
            (float)(scene->normals[(int64_t)trn_clampd(south / scene->cell_y, 0, mip->height - 1) * mip->stride +
                                   (int64_t)trn_clampd(east / scene->cell_x, 0, mip->width - 1)] >>
                    24) /
            255;
    }
    for (const trn_thing *thing = props->list.items;
         params->light.shadows && thing < props->list.items + props->list.count; thing++)
        if (thing->kind != TRN_LOG && thing->form != TRN_BARE_TREE && thing->height > 1)
            cast_shadow(scene, thing, to_sun);
    return TRN_OK;
}

// Samples right and down, and the nearness, which is not above 0 behind the eye.
static void project(const trn_shading *shading, const double point[3], float seen[3]) {
    const trn_camera *camera = &shading->camera;
    double view[3];
    if (shading->overhead) {
        for (int k = 0; k < 2; k++)
            seen[k] = (float)((point[k] - shading->corner[k]) / shading->step[k]);
        seen[2] = (float)(point[2] - shading->scene->base) + 1000;
        return;
    }
    trn_camera_see(camera, point, view);
    seen[2] = view[2] > 0.05 ? (float)(1 / view[2]) : -1;
    seen[0] = camera->centre_x + camera->focal * (float)view[0] * seen[2];
    seen[1] = camera->centre_y + camera->focal * (float)view[1] * seen[2];
}

// The samples that a prop may touch. `scale` gets the samples to a metre, and `seen` its middle.
static trn_rect outline(const trn_shading *shading, const trn_thing *thing, float seen[3], float *scale) {
    bool upright = thing->tilt == 0 || thing->form == TRN_STUMP;
    float across = thing->radius + thing->length, tall = upright ? 0.7f * thing->height : thing->height,
          reach = shading->overhead && upright ? across : sqrtf(across * across + tall * tall);
    project(shading, (double[]){thing->x, thing->y, thing->z + (upright ? thing->height / 2 : 0)}, seen);
    if (seen[2] <= 0 || thing->z + thing->height < shading->scene->sea)
        return (trn_rect){0};
    // Its near side is larger than its middle.
    *scale = shading->overhead ? 1 / shading->step[0] : shading->camera.focal * seen[2];
    double half = reach * *scale * (shading->overhead ? 1 : 1.15 / fmax(1 - reach * seen[2], 0.02)) + 1;
    return trn_rect_between((int64_t)trn_clampd(seen[0] - half, -1, 1e6), (int64_t)trn_clampd(seen[1] - half, -1, 1e6),
                            (int64_t)trn_clampd(seen[0] + half + 1, -1, 1e6),
                            (int64_t)trn_clampd(seen[1] + half + 1, -1, 1e6));
}

trn_status trn_bin_props(trn_job *job, const trn_shading *shading, trn_rect samples, trn_props *props) {
    trn_rect bins = trn_rect_blocks(samples, TRN_BIN_W, TRN_BIN_H);
    int64_t count = trn_rect_cells(bins);
    TRN_NEW(job, props->starts, count + 1);
    // The first pass counts to each list's end, and the second fills it back to its start.
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t i = 0; i < trn_min(props->list.count, INT32_MAX); i++) {
            float seen[3], scale;
            trn_rect rect = trn_rect_overlap(outline(shading, &props->list.items[i], seen, &scale), samples),
                     own = trn_rect_blocks(rect, TRN_BIN_W, TRN_BIN_H);
            for (int64_t y = own.y; !trn_rect_empty(rect) && y < own.y + own.h; y++) {
                for (int64_t *start = props->starts + y * bins.w + own.x;
                     start < props->starts + y * bins.w + own.x + own.w; start++) {
                    if (pass)
                        props->lists[--*start] = (int32_t)i;
                    else
                        ++*start;
                }
            }
        }
        for (int64_t bin = 1; !pass && bin <= count; bin++)
            props->starts[bin] += props->starts[bin - 1];
        if (!pass)
            TRN_NEW(job, props->lists, props->starts[count]);
    }
    return TRN_OK;
}

typedef struct {
    const trn_props *props;
    const trn_shading *shading;
    trn_rect tile;
    float *nearness, *colours, light[3];
} canvas;

static void mix_light(canvas *to, uint32_t colour, float direct, float open) {
    for (int k = 0; k < 3; k++)
        to->light[k] = to->props->linear[colour >> (16 - 8 * k) & 255] *
                           (to->shading->sunlight[k] * (direct + 0.04f) + TRN_SKYLIGHT[k] * open) +
                       1e-6f;
}

static void plot(const canvas *to, int64_t x, int64_t y, float near) {
    int64_t row = y - to->tile.y, column = x - to->tile.x;
    if (!(near > to->nearness[row * TRN_BIN_W + column]))
        return;
    to->nearness[row * TRN_BIN_W + column] = near;
    for (int k = 0; k < 3; k++)
        to->colours[(3 * row + k) * TRN_BIN_W + column] = to->light[k];
}

// The samples of the tile whose centres lie in a box.
static trn_rect samples_in(const canvas *to, float left, float top, float right, float bottom) {
    return trn_rect_overlap(
        trn_rect_between((int64_t)trn_clampd(left + 0.5f, 0, 1e6), (int64_t)trn_clampd(top + 0.5f, 0, 1e6),
                         (int64_t)trn_clampd(right + 0.5f, 0, 1e6), (int64_t)trn_clampd(bottom + 0.5f, 0, 1e6)),
        to->tile);
}

static void fill_triangle(const canvas *to, const float *a, const float *b, const float *c, trn_rect box) {
    for (int64_t y = box.y; y < box.y + box.h; y++) {
        for (int64_t x = box.x; x < box.x + box.w; x++) {
            float px = (float)x + 0.5f, py = (float)y + 0.5f;
            float to_a = (c[0] - px) * (b[1] - py) - (b[0] - px) * (c[1] - py),
                  to_b = (a[0] - px) * (c[1] - py) - (c[0] - px) * (a[1] - py),
                  to_c = (b[0] - px) * (a[1] - py) - (a[0] - px) * (b[1] - py);
            if (to_a >= 0 && to_b >= 0 && to_c >= 0)
                plot(to, x, y, (to_a * a[2] + to_b * b[2] + to_c * c[2]) / (to_a + to_b + to_c));
        }
    }
}

static void draw_mesh(canvas *to, const trn_thing *thing) {
    const trn_form *form = &to->props->forms[thing->form];
    const float *to_sun = to->shading->to_sun;
    bool is_cut = thing->form == TRN_STUMP, is_plant = thing->kind <= TRN_FLOWER;
    float sine = (float)trn_sin(thing->yaw), cosine = (float)trn_cos(thing->yaw),
          lean = is_cut ? 0 : (float)trn_sin(thing->tilt), upright = is_cut ? 1 : (float)trn_cos(thing->tilt),
          cut = is_cut ? (float)trn_tan(thing->tilt) : 0;
    for (const trn_facet *facet = form->facets; facet < form->facets + form->count; facet++) {
        trn_facet placed; // east, north and up from the foot
        float seen[3][3], normal[3];
        for (int k = 0; k < 3; k++) {
            const float *corner = facet->corners[k];
            float right = corner[0] * thing->radius, along = corner[1] * thing->length,
                  up = corner[2] * (thing->height - cut * along), ahead = along * upright + up * lean;
            placed.corners[k][0] = right * cosine + ahead * sine;
            placed.corners[k][1] = ahead * cosine - right * sine;
            placed.corners[k][2] = up * upright - along * lean;
            project(to->shading,
                    (double[]){thing->x + placed.corners[k][0], thing->y - placed.corners[k][1],
                               thing->z + placed.corners[k][2]},
                    seen[k]);
        }
        const float *a = seen[0], *b = seen[1], *c = seen[2];
        trn_rect box = samples_in(to, trn_minf(a[0], trn_minf(b[0], c[0])), trn_minf(a[1], trn_minf(b[1], c[1])),
                                  trn_maxf(a[0], trn_maxf(b[0], c[0])), trn_maxf(a[1], trn_maxf(b[1], c[1])));
        if (trn_minf(a[2], trn_minf(b[2], c[2])) <= 0 ||
            (b[0] - a[0]) * (c[1] - a[1]) >= (c[0] - a[0]) * (b[1] - a[1]) || trn_rect_empty(box))
            continue;
        trn_facet_normal(&placed, normal);
        float facing = normal[0] * to_sun[0] - normal[1] * to_sun[1] + normal[2] * to_sun[2],
              high = (facet->corners[0][2] + facet->corners[1][2] + facet->corners[2][2]) / 3;
        // Light passes through leaves, and the lower ones stand in their neighbours' shade.
        float direct = is_plant ? trn_maxf(0.22f + 0.6f * facing, 0.03f) * (0.35f + 0.75f * high) : trn_maxf(facing, 0);
        mix_light(to, facet->colour ? facet->colour : thing->colour, direct * thing->lift,
                  (0.62f + 0.3f * normal[2]) * (is_plant ? 0.5f + 0.6f * high : 1));
        fill_triangle(to, a, b, c, box);
    }
}

// A box of about the form's area, which one smaller than a sample hits by chance.
static void draw_dab(canvas *to, const trn_thing *thing, const float seen[3], float scale) {
    float across = (thing->form == TRN_BARE_TREE ? 0.15f : 0.8f) * thing->radius * scale,
          down = to->shading->overhead ? across : trn_maxf(0.36f * thing->height * scale, 0.7f * across),
          sun = to->shading->to_sun[2];
    trn_rect box = samples_in(to, seen[0] - across, seen[1] - down, seen[0] + across, seen[1] + down);
    mix_light(to, thing->colour, thing->lift * (thing->kind <= TRN_FLOWER ? 0.1f + 0.42f * sun : 0.75f * sun), 0.7f);
    for (int64_t y = box.y; y < box.y + box.h; y++)
        for (int64_t x = box.x; x < box.x + box.w; x++)
            plot(to, x, y, seen[2]);
}

void trn_draw_props(const trn_props *props, const trn_shading *shading, int64_t bin, trn_rect tile, float *nearness,
                    float *colours) {
    canvas to = {props, shading, tile, nearness, colours, {0}};
    for (int64_t i = props->starts[bin]; i < props->starts[bin + 1]; i++) {
        const trn_thing *thing = &props->list.items[props->lists[i]];
        float seen[3], scale = 0;
        outline(shading, thing, seen, &scale);
        if (scale * trn_maxf(2 * thing->radius, shading->overhead && thing->kind != TRN_LOG ? 0 : thing->height) >=
            SMALLEST_MESH / (thing->kind == TRN_BUILDING ? 3 : 1))
            draw_mesh(&to, thing);
        else if (thing->kind != TRN_LOG)
            draw_dab(&to, thing, seen, scale);
    }
}
