// Generates plant models procedurally, as tapered limbs and elliptical leaves, from a fixed seed for each form and
// variant. Lengths are metres, with z up.
#include "scene/models/plants.h"

#include "core/random.h"
#include "scene/models/vector.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    trn_model *model;
    uint64_t state;
} generator;

static vector in_ball(generator *g) {
    for (;;) {
        vector v;
        v.x = trn_next_between(&g->state, -1, 1);
        v.y = trn_next_between(&g->state, -1, 1);
        v.z = trn_next_between(&g->state, -1, 1);
        if (length_of(v) <= 1)
            return v;
    }
}

static void add_limb(const generator *g, vector from, vector to, float first_radius, float last_radius) {
    if (g->model->limb_count < TRN_MOST_LIMBS)
        g->model->limbs[g->model->limb_count++] =
            (trn_limb){{from.x, from.y, from.z}, {to.x, to.y, to.z}, {first_radius, last_radius}};
}

// A limb that bows toward `bow` on its way. Returns its middle.
static vector add_bough(generator *g, vector from, vector to, vector bow, float first_radius, float last_radius) {
    vector heading = along(to, from, -1), middle = along(along(along(from, heading, 0.5f), bow, length_of(heading)),
                                                         in_ball(g), 0.1f * length_of(heading));
    add_limb(g, from, middle, first_radius, (first_radius + last_radius) / 2);
    add_limb(g, middle, to, (first_radius + last_radius) / 2, last_radius);
    return middle;
}

// Each new leaf takes a random place among the others. `outward` is the normal of the foliage around it.
static void add_leaf(generator *g, vector at, vector heading, vector face, vector outward, float length, float width,
                     float open, float tint) {
    trn_model *model = g->model;
    if (model->leaf_count == TRN_MOST_LEAVES)
        return;
    vector across = unit(cross(face, heading)), normal = unit(along(outward, unit(face), 0.75f));
    heading = unit(heading);
    tint *= trn_next_between(&g->state, 0.86f, 1.14f);
    const float fields[TRN_LEAF_FIELDS] = {at.x,
                                           at.y,
                                           at.z,
                                           heading.x * length,
                                           heading.y * length,
                                           heading.z * length,
                                           across.x * width,
                                           across.y * width,
                                           across.z * width,
                                           normal.x,
                                           normal.y,
                                           normal.z,
                                           open,
                                           tint};
    int last = model->leaf_count++,
        place = (int)trn_min((int64_t)trn_next_between(&g->state, 0, (float)last + 1), last);
    for (int k = 0; k < TRN_LEAF_FIELDS; k++) {
        model->leaves[k][last] = model->leaves[k][place];
        model->leaves[k][place] = fields[k];
    }
    model->leaf_radius += (sqrtf(length * width) - model->leaf_radius) / (float)model->leaf_count;
}

static void add_clump(generator *g, vector centre, float radius, int count, float leaf) {
    const trn_model *model = g->model;
    float tint = trn_next_between(&g->state, 0.85f, 1.15f);
    for (int i = 0; i < count; i++) {
        vector offset = in_ball(g);
        offset = along(offset, unit(offset), 0.35f * (1 - length_of(offset)));
        vector at = along(centre, (vector){offset.x, offset.y, 0.7f * offset.z}, radius),
               in_crown = {at.x / model->radius, at.y / model->radius,
                           (at.z - model->crown_middle) / model->crown_half};
        vector heading = along(along(offset, in_ball(g), 1.2f), UP, -0.25f),
               face = along(along(offset, UP, 0.6f), in_ball(g), 0.9f);
        float open = (float)trn_clampd(0.12f + 0.62f * length_of(in_crown) + 0.25f * in_crown.z + 0.3f * offset.z +
                                           trn_next_between(&g->state, -0.15f, 0.05f),
                                       0.12, 1);
        add_leaf(g, at, heading, face, unit(along(along(unit(in_crown), offset, 0.9f), UP, 0.25f)), leaf, 0.75f * leaf,
                 open, tint);
    }
}

// Boughs reach for places spread over the crown, and fork twice on the way to clumps of leaves.
static void grow_broadleaf(generator *g, int boughs, float trunk, int clump_leaves, float leaf) {
    const trn_model *model = g->model;
    float fork = model->crown_middle - 0.85f * model->crown_half, size = model->radius;
    vector top = along((vector){0, 0, model->crown_middle + 0.2f * model->crown_half}, in_ball(g), 0.12f * size),
           knee = along((vector){0, 0, fork}, in_ball(g), 0.04f * size);
    add_limb(g, (vector){0, 0, -0.2f * size}, (vector){0, 0, 0.12f * size}, 1.9f * trunk, 1.05f * trunk);
    add_limb(g, (vector){0, 0, 0.12f * size}, knee, 1.05f * trunk, 0.85f * trunk);
    add_bough(g, knee, top, (vector){0}, 0.85f * trunk, 0.3f * trunk);
    for (int i = 0; i < boughs; i++) {
        float share = (float)i / (float)(boughs - 1), z = 1.55f * share - 0.7f;
        vector side = compass(137.5f * (float)i + trn_next_between(&g->state, -25, 25), 0),
               end = along((vector){0, 0, model->crown_middle + 0.8f * z * model->crown_half}, side,
                           size * trn_next_between(&g->state, 0.5f, 0.8f) * sqrtf(1 - z * z));
        vector middle = add_bough(g, along(knee, along(top, knee, -1), share), end, along((vector){0}, side, 0.12f),
                                  trunk * (0.42f - 0.17f * share), 0.13f * trunk);
        for (int branch = 0; branch < 4; branch++) {
            vector tip = along(end, unit(in_ball(g)), 0.3f * size),
                   elbow = add_bough(g, branch % 2 ? middle : end, tip, (vector){0, 0, 0.08f}, 0.13f * trunk,
                                     0.05f * trunk);
            for (int twig = 0; twig < 3; twig++) {
                vector centre = along(tip, unit(in_ball(g)), 0.17f * size);
                add_limb(g, twig ? tip : elbow, centre, 0.055f * trunk, 0.02f * trunk);
                add_clump(g, centre, 0.19f * size, clump_leaves, leaf);
            }
        }
    }
}

// A short trunk parts into boughs that rise and fan out under a shallow dome of leaves.
static void grow_umbrella(generator *g) {
    enum { BOUGHS = 5, BRANCHES = 6, TWIGS = 5 };
    const trn_model *model = g->model;
    const float trunk = 0.24f, size = model->radius, underside = model->crown_middle - 0.6f * model->crown_half;
    vector fork = along((vector){0, 0, 0.4f * model->height}, in_ball(g), 0.08f * size);
    add_limb(g, (vector){0, 0, -1}, (vector){0, 0, 0.5f}, 1.7f * trunk, trunk);
    add_limb(g, (vector){0, 0, 0.5f}, fork, trunk, 0.85f * trunk);
    for (int i = 0; i < BOUGHS; i++) {
        vector side = compass(360.0f / BOUGHS * (float)i + trn_next_between(&g->state, -18, 18), 0),
               end = along((vector){0, 0, underside - 0.9f}, side, size * trn_next_between(&g->state, 0.35f, 0.5f));
        add_bough(g, fork, end, scaled(side, -0.06f), 0.58f * trunk, 0.3f * trunk);
        for (int branch = 0; branch < BRANCHES; branch++) {
            vector spread = compass(360.0f / BRANCHES * (float)branch + 25 * (float)i, 0),
                   tip = along((vector){end.x, end.y, underside}, spread,
                               size * trn_next_between(&g->state, 0.15f, 0.36f));
            add_bough(g, end, tip, (vector){0, 0, -0.05f}, 0.22f * trunk, 0.09f * trunk);
            for (int twig = 0; twig < TWIGS; twig++) {
                vector centre = along(tip, unit(in_ball(g)), 0.17f * size);
                float out = (float)trn_length(centre.x, centre.y) / size;
                centre.z =
                    underside + model->crown_half * (1.2f - out * out) * trn_next_between(&g->state, 0.6f, 1.05f);
                add_limb(g, tip, centre, 0.07f * trunk, 0.025f * trunk);
                add_clump(g, centre, 0.14f * size, 70, 0.125f);
            }
        }
    }
}

// Short branches rise steeply from a straight trunk, to clumps that lie on a spindle.
static void grow_columnar(generator *g) {
    enum { BRANCHES = 190 };
    const trn_model *model = g->model;
    float base = model->crown_middle - model->crown_half;
    add_limb(g, (vector){0, 0, -1}, (vector){0, 0, base}, 0.36f, 0.22f);
    add_limb(g, (vector){0, 0, base}, (vector){0, 0, 0.95f * model->height}, 0.22f, 0.02f);
    for (int i = 0; i < BRANCHES; i++) {
        float share = ((float)i + 0.5f) / BRANCHES, z = base + 2 * model->crown_half * share,
              width = model->radius * (0.16f + 1.1f * sqrtf(trn_minf(share, 0.3f) / 0.3f) * (1 - share * sqrtf(share)));
        vector centre =
            along((vector){0, 0, z}, compass(137.5f * (float)i, 0), width * trn_next_between(&g->state, 0.4f, 0.7f));
        add_limb(g, (vector){0, 0, trn_maxf(z - 1.5f * width, 0.8f * base)}, centre, 0.03f, 0.01f);
        add_clump(g, centre, 0.42f * width, (int)(44 * width) + 8, 0.125f);
    }
}

// Goes straight up from `from` to a blunt tip.
static void add_cactus_stem(const generator *g, vector from, float top, float radius) {
    vector shoulder = {from.x, from.y, top - radius}, crest = {from.x, from.y, top - 0.35f * radius};
    add_limb(g, from, shoulder, radius, radius);
    add_limb(g, shoulder, crest, radius, 0.72f * radius);
    add_limb(g, crest, (vector){from.x, from.y, top}, 0.72f * radius, 0.3f * radius);
}

// A column with arms that go out and bend upward.
static void grow_cactus(generator *g, int arms) {
    const trn_model *model = g->model;
    const float radius = 0.23f;
    add_cactus_stem(g, (vector){0, 0, -0.6f}, model->height, 0.32f);
    for (int i = 0; i < arms; i++) {
        vector side = compass(360 / (float)arms * (float)i + trn_next_between(&g->state, -25, 25), 0),
               root = {0, 0, model->height * trn_next_between(&g->state, 0.3f, 0.52f)};
        float out = (model->radius - radius) * trn_next_between(&g->state, 0.8f, 1);
        vector elbow = along(along(root, side, 0.6f * out), UP, 0.08f),
               bend = along(along(root, side, 0.9f * out), UP, 0.32f), wrist = along(along(root, side, out), UP, 0.75f);
        add_limb(g, root, elbow, 0.75f * radius, radius);
        add_limb(g, elbow, bend, radius, radius);
        add_limb(g, bend, wrist, radius, radius);
        add_cactus_stem(g, wrist, wrist.z + model->height * trn_next_between(&g->state, 0.14f, 0.32f), radius);
    }
}

// Whorls of drooping branches, with flat sprays of needles on both sides.
static void grow_conifer(generator *g) {
    const trn_model *model = g->model;
    float base = model->crown_middle - model->crown_half;
    for (int i = 0; i < 4; i++)
        add_limb(g, (vector){0, 0, i ? model->height * (float)i / 4 : -1},
                 (vector){0, 0, model->height * (float)(i + 1) / 4}, 0.075f * (float)(4 - i) + 0.01f,
                 0.075f * (float)(3 - i) + 0.01f);
    for (int i = 0; i < 170; i++) {
        int whorl = i / 6;
        float share = (float)whorl / 28.6f,
              length =
                  model->radius * (1.03f - share) * trn_next_between(&g->state, 0.72f, 1.12f) * (whorl < 2 ? 0.75f : 1),
              tint = trn_next_between(&g->state, 0.85f, 1.15f);
        vector root = {0, 0, base + (model->height - base) * share + trn_next_between(&g->state, -0.1f, 0.1f)},
               heading = compass(137.5f * (float)i, 0.9f * share - 0.42f), side = unit(cross(heading, UP));
        add_bough(g, root, along(root, heading, length), (vector){0, 0, -0.05f}, 0.016f * length + 0.008f, 0.008f);
        for (int leaf = 0; leaf < (int)(16 * length * length) + 9; leaf++) {
            float out = sqrtf(trn_next_between(&g->state, 0.04f, 1)),
                  aside = trn_next_between(&g->state, -1, 1) * (1.1f - out);
            vector at = along(along(along(root, heading, out * length), side, 0.5f * length * aside), UP,
                              trn_next_between(&g->state, -0.3f, 0.04f) - 0.12f * length * fabsf(aside));
            float open = (0.1f + 0.66f * out + 0.24f * share) * trn_next_between(&g->state, 0.55f, 1.1f);
            vector pointing = along(along(heading, side, 2 * aside), in_ball(g), 0.5f),
                   face = along(UP, in_ball(g), 2.2f);
            add_leaf(g, at, pointing, face, unit(along(heading, UP, 0.7f - heading.z)), 0.28f, 0.085f, open,
                     tint * (0.6f + 0.6f * open));
        }
    }
}

// A bowed trunk, and fronds that arch out with a row of leaflets hanging on each side.
static void grow_palm(generator *g) {
    const trn_model *model = g->model;
    vector head = {0, 0, -0.6f}, lean = compass(trn_next_between(&g->state, 0, 360), 0);
    for (int i = 1; i <= 6; i++) {
        float share = (float)i / 6;
        vector next = along((vector){0, 0, model->crown_middle * share}, lean, 1.1f * share * (2 - share));
        add_limb(g, head, next, i == 1 ? 0.32f : 0.225f - 0.015f * (float)i, 0.21f - 0.015f * (float)i);
        head = next;
    }
    for (int frond = 0; frond < 24; frond++) {
        float rise = 2.2f - 0.115f * (float)frond, tint = frond > 20 ? 1.3f : trn_next_between(&g->state, 0.88f, 1.1f);
        vector at = head, heading = compass(137.5f * (float)frond, rise * (0.4f + 0.3f * fabsf(rise))),
               side = unit(cross(heading, UP));
        for (int joint = 0; joint < 7; joint++) {
            vector next = along(at, heading, 0.62f);
            add_limb(g, at, next, 0.03f - 0.003f * (float)joint, 0.027f - 0.003f * (float)joint);
            for (int leaf = 0; leaf < 16 && joint > 0; leaf++) {
                float length = 0.52f - 0.018f * (float)((joint - 2) * (joint - 2));
                vector pointing =
                    unit(along(along(along(along((vector){0}, side, leaf % 2 ? 1 : -1), heading, 0.55f), UP, -0.5f),
                               in_ball(g), 0.12f));
                add_leaf(g, along(along(at, heading, 0.62f * (float)leaf / 16), pointing, length), pointing,
                         along(UP, heading, -0.3f), unit(along(UP, heading, 0.6f)), length, 0.045f,
                         1 - 0.022f * (float)frond, tint);
            }
            at = next;
            heading = unit(along(heading, UP, -0.2f));
        }
    }
}

static void grow_tuft(generator *g) {
    for (int i = 0; i < 90; i++) {
        vector root = in_ball(g), heading = unit(along(along(UP, root, 0.3f), in_ball(g), 0.35f));
        float length = g->model->height * trn_next_between(&g->state, 0.25f, 0.58f),
              dry = trn_next_between(&g->state, 0, 1);
        root = (vector){root.x * g->model->radius, root.y * g->model->radius, -0.04f};
        add_leaf(g, along(root, heading, 0.9f * length), heading, unit(in_ball(g)), UP, length, 0.008f, 0.8f,
                 0.75f + 0.6f * dry * dry * dry);
    }
}

static void grow_flower(generator *g) {
    for (int stem = 0; stem < 3; stem++) {
        vector head = along((vector){0, 0, g->model->height * trn_next_between(&g->state, 0.7f, 1)},
                            compass(120 * (float)stem, 0), 0.6f * g->model->radius);
        add_bough(g, (vector){0, 0, -0.05f}, head, (vector){0}, 0.004f, 0.003f);
        for (int petal = 0; petal < 7; petal++) {
            vector heading = compass(51.4f * (float)petal, 0.9f);
            add_leaf(g, along(head, heading, 0.03f), heading, along(UP, heading, -0.5f), UP, 0.03f, 0.022f, 1, 1);
        }
    }
}

static int thickest_first(const void *first, const void *second) {
    const trn_limb *a = first, *b = second;
    int order = (a->radii[0] < b->radii[0]) - (a->radii[0] > b->radii[0]);
    for (int axis = 0; axis < 3 && !order; axis++)
        order = (a->to[axis] > b->to[axis]) - (a->to[axis] < b->to[axis]);
    return order;
}

// The limb among the first `count` whose end is nearest to a point, or -1.
static int nearest_limb(const trn_model *model, int count, vector at) {
    int nearest = -1;
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        vector gap = minus(vector_of(model->limbs[i].to), at);
        if (dot(gap, gap) < least) {
            least = dot(gap, gap);
            nearest = i;
        }
    }
    return nearest;
}

static void join_limbs(trn_model *model) {
    for (int i = 0; i < model->limb_count; i++) {
        trn_limb *limb = &model->limbs[i];
        float thickness = limb->radii[0] / model->limbs[0].radii[0];
        limb->parent = (int16_t)nearest_limb(model, i, vector_of(limb->from));
        limb->order = (int16_t)((thickness < 0.25f) + (thickness < 0.08f) + (thickness < 0.035f));
        limb->next = -1;
        limb->joint = 1;
        limb->colour = model->bark_colour;
        limb->sky_visibility = 0.45f;
    }
    for (int i = 0; i < model->leaf_count; i++)
        model->leaves[TRN_LEAF_LIMB][i] = (float)nearest_limb(
            model, model->limb_count, (vector){model->leaves[0][i], model->leaves[1][i], model->leaves[2][i]});
}

static void build_model(int form, int variant, trn_model *model) {
    static const struct {
        float height, radius, middle, half;
        trn_leaf_shape shape;
    } SIZES[TRN_FORM_COUNT] = {[TRN_TREE] = {16, 5, 10, 6},
                               [TRN_BARE_TREE] = {16, 5, 10, 6},
                               [TRN_UMBRELLA] = {10, 6, 8.3f, 1.7f},
                               [TRN_COLUMNAR] = {16, 1.8f, 8.5f, 7.5f},
                               [TRN_CACTUS] = {7, 1.3f, 3.5f, 3.5f},
                               [TRN_SHRUB] = {2.2f, 1.7f, 1.15f, 1.1f},
                               [TRN_CONIFER] = {22, 3.6f, 12.5f, 9.5f, TRN_SPRAY_OF_NEEDLES},
                               [TRN_PALM] = {13, 3.8f, 11, 2, TRN_ONE_BLADE},
                               [TRN_GRASS] = {0.6f, 0.45f, 0.25f, 0.3f, TRN_ONE_BLADE},
                               [TRN_FLOWER] = {0.4f, 0.09f, 0.35f, 0.05f, TRN_ONE_BLADE}};
    generator g = {model, trn_hash_position(1, form, variant)};
    model->height = SIZES[form].height;
    model->radius = SIZES[form].radius;
    model->crown_middle = SIZES[form].middle;
    model->crown_half = SIZES[form].half;
    model->shape = SIZES[form].shape;
    model->slender = form == TRN_GRASS;
    switch (form) {
    case TRN_CONIFER:
        grow_conifer(&g);
        break;
    case TRN_PALM:
        grow_palm(&g);
        break;
    case TRN_UMBRELLA:
        grow_umbrella(&g);
        break;
    case TRN_COLUMNAR:
        grow_columnar(&g);
        break;
    case TRN_CACTUS:
        grow_cactus(&g, 2 + variant % 3);
        break;
    case TRN_GRASS:
        grow_tuft(&g);
        break;
    case TRN_FLOWER:
        grow_flower(&g);
        break;
    case TRN_SHRUB:
        grow_broadleaf(&g, 8, 0.05f, 26, 0.085f);
        break;
    default:
        grow_broadleaf(&g, 13, 0.3f, form == TRN_TREE ? 85 : 0, 0.17f);
    }
    qsort(model->limbs, (size_t)model->limb_count, sizeof *model->limbs, thickest_first);
    model->trunk_radius = 0.018f * model->height;
    model->flexibility = 1;
    model->flutter = 0.5f;
    model->bark_colour = 0x5a4f42;
    join_limbs(model);
}

trn_status trn_build_model(trn_job *job, int form, int variant, trn_model **model) {
    TRN_NEW(job, *model, 1);
    TRN_NEW(job, (*model)->limbs, TRN_MOST_LIMBS);
    for (int k = 0; k < TRN_LEAF_FIELDS; k++)
        TRN_NEW(job, (*model)->leaves[k], TRN_MOST_LEAVES + 16);
    build_model(form, variant, *model);
    return TRN_OK;
}
