// Draws a plant's leaves and limbs at its level of detail, as they sway and burn.
#include "render/burning/plants.h"
#include "render/plants/sprites.h"
#include "render/props/draw.h"

typedef struct {
    _Alignas(64) float x[LANES], y[LANES], nearness[LANES], breadth[LANES], axes[4][LANES];
    int32_t box[4][LANES], colour[LANES], normal[LANES];
} leaf_batch;

// How the leaves of a plant are thinned and enlarged at its distance.
typedef struct {
    int count, shape;
    float along, across, inward;
} thinning;

static thinning thin_leaves(const pose *p, const trn_model *model) {
    float size = p->scale * model->leaf_radius *
                 sqrtf(p->prop.radius / model->radius * p->prop.height / model->height) / p->view->leaf;
    float kept = trn_minf(model->slender ? 0.3f * size : size * size, 1),
          count = trn_maxf(kept * (float)model->leaf_count, 3), growth = sqrtf((float)model->leaf_count / count);
    // Enlarged leaves move inward, or the crown would swell.
    return (thinning){(int)trn_min((int64_t)count, model->leaf_count),
                      size > 3.5f || model->slender ? (int)model->shape : -1, model->slender ? 1 : growth,
                      model->slender ? growth * growth : growth,
                      model->slender ? 0 : trn_minf(0.55f * (growth - 1) * model->leaf_radius / model->radius, 0.5f)};
}

V_INLINE vf leaf_field(const trn_model *model, int field, int first) {
    return v_load(model->leaves[field] + first);
}

// Returns a bit for each leaf that may show.
V_INLINE unsigned project_leaves(const pose *p, const trn_model *model, const thinning *thin, int first,
                                 leaf_batch *batch) {
    const trn_camera *camera = &p->view->camera;
    trn_rect tile = p->tile->rect;
    vf at[3], in_view[3], size = v_all(1), age = v_all(-1), chance = v_uniform(v_hash(vi_ramp() + first, vi_all(0), 0));
    V_UNROLL for (int k = 0; k < 3; k++) at[k] =
        v_mix(leaf_field(model, TRN_LEAF_AT + k, first), v_all(k == 2 ? model->crown_middle : 0), v_all(thin->inward));
    vf height = at[2] * (1 / model->height), bend = height * height;
    // A twig flutters by two sines of its own.
    if (thin->shape >= 0)
        bend *= 1 + 0.12f * v_sin_turns(0.23f * (at[0] + at[2]) + 1.1f * p->view->clock) +
                0.07f * v_sin_turns(chance + 2.3f * p->view->clock);
    V_UNROLL for (int k = 0; k < 3; k++) in_view[k] =
        p->origin[k] + p->axes[0][k] * at[0] + p->axes[1][k] * at[1] + p->axes[2][k] * at[2] + p->sway[k] * bend;
    if (p->progress >= 0)
        age = burn_leaves(p, height, chance, in_view, &size);
    vf nearness = camera->parallel ? camera->near - in_view[2] : 1 / v_max(in_view[2], v_all(camera->near)),
       scale = camera->parallel ? v_all(camera->focal) : camera->focal * nearness;
    vf spot[2] = {camera->centre_x + scale * in_view[0], camera->centre_y + scale * in_view[1]}, axes[4];
    V_UNROLL for (int k = 0; k < 4; k++) {
        int field = k < 2 ? TRN_LEAF_ALONG : TRN_LEAF_ACROSS;
        axes[k] = (p->axes[0][k % 2] * leaf_field(model, field, first) +
                   p->axes[1][k % 2] * leaf_field(model, field + 1, first) +
                   p->axes[2][k % 2] * leaf_field(model, field + 2, first)) *
                  (scale * size * (k < 2 ? thin->along : thin->across));
        // A blade's root stays where it is.
        if (k < 2 && model->slender)
            axes[k] += scale * bend * p->sway[k];
    }
    vi shows = (vi_ramp() < thin->count - first) & (camera->parallel ? vi_all(-1) : in_view[2] > 4 * camera->near);
    V_UNROLL for (int k = 0; k < 2; k++) {
        vf half = v_sqrt(axes[k] * axes[k] + axes[k + 2] * axes[k + 2]);
        // A speck fills its box, and so gets the area of the ellipse.
        half *= v_select(half < 2.4f, v_all(thin->shape < 0 ? 0.74f : 1), v_all(thin->shape < 0 ? 1 : 1.2f));
        vf middle = spot[k] - (float)(k ? tile.y : tile.x);
        vi from = v_to_int(v_clamp(middle - half, 0, (float)(k ? tile.h : tile.w)) + 0.5f),
           to = v_to_int(v_clamp(middle + half, 0, (float)(k ? tile.h : tile.w)) + 0.5f);
        shows &= from < to;
        vi_store(batch->box[k], from);
        vi_store(batch->box[k + 2], to);
        if (k == 0)
            v_store(batch->breadth, half);
    }
    if (!v_any(shows))
        return 0;
    vf normal[3];
    V_UNROLL for (int k = 0; k < 3; k++) normal[k] = p->turned[0][k] * leaf_field(model, TRN_LEAF_NORMAL, first) +
                                                     p->turned[1][k] * leaf_field(model, TRN_LEAF_NORMAL + 1, first) +
                                                     p->turned[2][k] * leaf_field(model, TRN_LEAF_NORMAL + 2, first);
    v_store(batch->x, spot[0]);
    v_store(batch->y, spot[1]);
    v_store(batch->nearness, nearness);
    V_UNROLL for (int k = 0; k < 4; k++) v_store(batch->axes[k], axes[k]);
    vi_store(batch->colour, leaf_colour(p, leaf_field(model, TRN_LEAF_TINT, first), age));
    vi_store(batch->normal,
             pack_normal(normal[0], normal[1], normal[2], leaf_field(model, TRN_LEAF_SKY_VISIBILITY, first)));
    return v_bits(shows);
}

// Returns how many were drawn.
static int draw_leaves(const pose *p, const trn_model *model) {
    thinning thin = thin_leaves(p, model);
    leaf_batch b;
    for (int first = 0; first < thin.count; first += LANES) {
        for (unsigned lanes = project_leaves(p, model, &thin, first, &b); lanes; lanes &= lanes - 1) {
            int i = __builtin_ctz(lanes);
            sample_box box = {b.box[0][i], b.box[1][i], b.box[2][i], b.box[3][i]};
            if (thin.shape < 0 && b.breadth[i] < 2)
                fill_speck(p->tile, box, b.nearness[i], b.colour[i], b.normal[i]);
            else
                fill_leaf(p->tile, box,
                          &(leaf_sprite){{b.x[i], b.y[i], b.nearness[i]},
                                         {b.axes[0][i], b.axes[1][i], b.axes[2][i], b.axes[3][i]},
                                         b.colour[i],
                                         b.normal[i],
                                         model->slender || thin.shape == TRN_SPRAY_OF_NEEDLES},
                          thin.shape);
        }
    }
    return thin.count;
}

static void draw_limbs(const pose *p, const trn_model *model) {
    const trn_camera *camera = &p->view->camera;
    float girth = sqrtf(p->prop.radius / model->radius * p->prop.height / model->height),
          least = p->progress >= 0.5f || !model->leaf_count ? 0.06f : 0.3f;
    for (const trn_limb *limb = model->limbs;
         limb < model->limbs + model->limb_count && limb->radii[0] * girth * p->scale > least; limb++) {
        const float *points[] = {limb->from, limb->to};
        float in_view[2][3], radii[2];
        int32_t colour;
        if (!colour_limb(p, model, limb, &colour))
            continue;
        for (int k = 0; k < 2; k++) {
            float height = trn_maxf(points[k][2], 0) / model->height;
            place(p, points[k], height * height, in_view[k]);
        }
        if (is_behind(camera, in_view[0]) && is_behind(camera, in_view[1]))
            continue;
        for (int k = 0; k < 2; k++) {
            if (is_behind(camera, in_view[k]))
                cut_at_near_plane(camera, in_view[1 - k], in_view[k]);
            radii[k] = limb->radii[k] * girth * scale_at(camera, in_view[k]);
        }
        fill_limb(p->tile, camera, (screen_point[]){on_screen(camera, in_view[0]), on_screen(camera, in_view[1])},
                  radii, colour, p->progress > 0.5f || p->prop.form == TRN_CACTUS ? 0.8f : 0.45f);
    }
}

// The top of a plant leans with the wind, and swings by two sines of the time and its place.
static void sway(pose *p) {
    const trn_prop_view *view = p->view;
    const float *at = p->prop.at, *direction = view->downwind;
    float pace = p->prop.height > 3 ? 1 : 2.5f, along = at[0] * direction[0] + at[1] * direction[1],
          aside = at[0] * direction[1] - at[1] * direction[0];
    float swing = 0.7f + 0.45f * sine_of_turns(pace * (0.17f * view->clock - 0.021f * along)) +
                  0.25f * sine_of_turns(pace * (0.43f * view->clock - 0.05f * along + 0.037f * aside));
    float woody_flex = p->prop.kind == TRN_TREE ? 0.1f : 0.13f;
    float local[2] = {direction[0], direction[1]};
    if (view->steered)
        trn_wind_at(view->steered, at[0], at[1], local);
    float speed = view->wind * sqrtf(local[0] * local[0] + local[1] * local[1]);
    float reach = swing * p->prop.height * (p->prop.kind <= TRN_SHRUB ? woody_flex : 0.9f) * view->wind / (speed + 14);
    into_view(&view->camera, (float[]){reach * local[0], reach * local[1], 0}, p->sway);
}

int trn_draw_plant(pose *p) {
    trn_prop *prop = &p->prop;
    const trn_model *model = p->view->prop_meshes->plants.items[prop->model];
    // Burnt shrubs sag, and grass shortens.
    if (prop->kind != TRN_TREE)
        prop->height *= 1 - (prop->form == TRN_GRASS ? 0.8f : 0.3f) * (float)trn_smoothstep(0.1, 0.8, p->progress);
    orient(p, (float[]){prop->radius / model->radius, prop->radius / model->radius, prop->height / model->height});
    memset(p->sway, 0, sizeof p->sway);
    if (p->view->wind > 0 && p->progress < 1)
        sway(p);
    draw_limbs(p, model);
    return model->leaf_count && (p->progress < 1 || prop->form == TRN_GRASS) ? draw_leaves(p, model) : 50;
}
