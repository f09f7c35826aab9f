// Draws a plant that is only a few samples wide as a box that hides as much as it does.
#include "render/plants/posing.h"
#include "render/props/draw.h"

// Half the sides in metres of a box that hides as much as the plant does, and the height of its middle.
typedef struct {
    float across, down, middle;
} silhouette;

static silhouette silhouette_of(const pose *p, const trn_plant_layout *layout, float upright, bool is_burnt) {
    const trn_prop *prop = &p->prop;
    const trn_model *model = layout->model;
    float wide = prop->radius / model->radius, tall = prop->height / model->height;
    if (is_burnt || !model->leaf_count) {
        float area = (layout->stem_area + (is_burnt ? 0 : layout->twig_area)) * wide * tall;
        float down = 0.45f * prop->height * upright + (1 - upright) * 0.3f * sqrtf(area);
        return (silhouette){(0.1f + 0.15f * upright) * area / (down + 1e-6f), down, 0.45f * prop->height};
    }
    float across = layout->half_width * wide;
    float slanted = upright * layout->half_height * tall, level = 1 - upright * upright;
    float down = sqrtf(slanted * slanted + level * across * across);
    float covered = layout->covered[0] + level * (layout->covered[1] - layout->covered[0]);
    if (prop->shed == 255) {
        float fine = fine_twig_share(p->view, layout, prop) * layout->leaf_areas[0] * (float)model->leaf_count;
        covered *= trn_share_hidden((fine + layout->twig_area) / (covered + 1e-9f));
    }
    // Only a flower's petals have its colour.
    if (prop->form == TRN_FLOWER)
        covered *= FAR_FLOWER_SHARE * layout->own_share;
    float shrunk = sqrtf(covered * wide * (tall + level * (wide - tall)) / (4 * across * down));
    return (silhouette){across * shrunk, down * shrunk, layout->middle * tall};
}

// The part below the crown, which is lit as twigs are.
static void draw_trunk(const pose *p, const trn_plant_layout *layout, screen_point middle, float upright) {
    const trn_prop *prop = &p->prop;
    float tall = p->scale * upright * prop->height,
          bare = (layout->middle - layout->half_height) / layout->model->height;
    float half = p->scale * layout->model->trunk_radius * prop->radius / layout->model->radius,
          foot = middle.y + tall / 2;
    sample_box box = samples_within(p->tile, middle.x - half, foot - bare * tall, middle.x + half, foot);
    if (box.left == box.right || box.top >= box.bottom)
        return;
    const float *forward = p->view->camera.forward;
    const vf normal[3] = {v_all(-forward[0]), v_all(-forward[1]), v_all(TWIG_UPNESS)};
    int32_t colour = (int32_t)(layout->covers[0].colour | TRN_FOLIAGE << TRN_SURFACE_SHIFT);
    int32_t word = pack_leaf_normal(normal, vi_all(200), TRN_NEEDLE_FINISH)[0];
    fill_speck(p->tile, box, box.bottom - box.top, middle.nearness, colour, word);
}

// Two boxes, a lit one above a dim one. One that is smaller than a sample is hit by chance.
void trn_draw_plant_impostor(const pose *p, screen_point middle) {
    const trn_camera *camera = &p->view->camera;
    const trn_prop *prop = &p->prop;
    const trn_plant_layout *layout = p->view->foliage->layouts[prop->model];
    plant_fire fire;
    bool burns = find_plant_fire(p->view, prop, layout->model, &fire);
    float upright = trn_minf(fabsf(camera->down[2]), 1);
    silhouette own = silhouette_of(p, layout, upright, burns && fire.is_bare);
    if (layout->has_fronds && !burns)
        draw_trunk(p, layout, middle, upright);
    float down = p->scale * own.down;
    float top = middle.y - down - upright * p->scale * (own.middle - prop->height / 2);
    for (int half = 0; half < 2; half++) {
        float across =
            p->scale * trn_minf(own.across * (1 + (half ? upright : -upright) * layout->taper), prop->radius);
        sample_box box = samples_within(p->tile, middle.x - across, top + (float)half * down, middle.x + across,
                                        top + (float)(half + 1) * down);
        if (box.left == box.right || box.top == box.bottom)
            continue;
        float toward = half ? 0.7f : 0.4f;
        const vf normal[3] = {v_all(0.3f * prop->sine - toward * camera->forward[0]),
                              v_all(0.3f * prop->cosine - toward * camera->forward[1]),
                              v_all((half ? 0.4f : 0.8f) * (prop->shed == 255 ? TWIG_UPNESS : 1))};
        vi sky = vi_all((int32_t)trn_minf(layout->sky * (half ? 230 : 290), 255));
        int32_t colour = trn_crown_colour(p->view, prop, burns ? &fire : NULL);
        int32_t word = pack_leaf_normal(normal, sky, prop->shed == 255 ? TRN_NEEDLE_FINISH : layout->finish)[0];
        for (; box.left < box.right; box.left += 4)
            fill_speck(p->tile, box, box.bottom - box.top, middle.nearness, colour, word);
    }
}
