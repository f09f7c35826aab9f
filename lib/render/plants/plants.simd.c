// Draws a plant at its level of detail. From near by it is drawn clump by clump, the nearest first, and clumps that
// miss the tile or are hidden are passed over. From afar it is a few specks and its trunk.
#include "render/plants/posing.h"
#include "render/props/draw.h"

static int draw_limb(const pose *p, const posed_plant *plant, int index) {
    trn_posed_limb limb;
    return trn_pose_limb(plant, index, &limb) ? trn_draw_limb(p, plant, &limb) : 0;
}

static bool is_limb_drawn(const posed_plant *plant, int index) {
    return plant->layout->model->limbs[index].radii[0] > plant->least_radius;
}

static int draw_from_afar(const pose *p, const posed_plant *plant) {
    const trn_plant_layout *layout = plant->layout;
    int work = plant->thin.limit > 0 ? trn_draw_leaves(p, plant, &layout->far, 0) : 0;
    for (int i = 0; i < layout->model->limb_count && is_limb_drawn(plant, i); i++)
        work += draw_limb(p, plant, i);
    return work;
}

typedef struct {
    sighting seen;
    int bone;
} clump_in_view;

// Lists those that may show, the nearest first, and returns how many.
static int find_clumps(const pose *p, const posed_plant *plant, clump_in_view *found) {
    const trn_plant_layout *layout = plant->layout;
    const float *sizes = plant->stance.sizes, size = trn_maxf(sizes[0], sizes[2]);
    float margin = most_leaf_reach(plant) + plant->thin.speck;
    int count = 0;
    for (int bone = 0; bone < layout->rig.bone_count; bone++) {
        const trn_clump *clump = &layout->clumps[bone];
        float centre[3], in_view[3];
        clump_in_view own = {.bone = bone};
        trn_place_on_bone(&plant->frames[bone], sizes, clump->centre, centre);
        move_into_space(&plant->space, centre, in_view);
        if (!sight_ball(p, in_view, clump->radius * size + margin, &own.seen))
            continue;
        int place = count++;
        for (; place > 0 && found[place - 1].seen.middle.nearness < own.seen.middle.nearness; place--)
            found[place] = found[place - 1];
        found[place] = own;
    }
    return count;
}

static void draw_by_clumps(const pose *p, const posed_plant *plant) {
    const trn_plant_layout *layout = plant->layout;
    clump_in_view found[TRN_MOST_BONES];
    int count = find_clumps(p, plant, found);
    for (const clump_in_view *own = found; own < found + count; own++) {
        const trn_clump *clump = &layout->clumps[own->bone];
        if (!may_show(p->occlusion, own->seen.box, own->seen.nearness))
            continue;
        int work = plant->thin.limit > 0 ? trn_draw_leaves(p, plant, clump, own->bone) : 0;
        for (int i = clump->first_limb; i < clump->limb_end && is_limb_drawn(plant, layout->limb_order[i]); i++)
            work += draw_limb(p, plant, layout->limb_order[i]);
        trn_note_drawn(p->tile, own->seen.box, work, p->occlusion);
    }
}

int trn_draw_plant(pose *p) {
    const trn_camera *camera = &p->view->camera;
    posed_plant plant;
    plant.view = p->view;
    plant.prop = &p->prop;
    plant.scale = p->scale;
    float to_crown[3], squared = 1e-9f;
    EACH(k) {
        plant.space.axes[0][k] = camera->right[k];
        plant.space.axes[1][k] = camera->down[k];
        plant.space.axes[2][k] = camera->forward[k];
        plant.space.foot[k] = p->origin[k];
        to_crown[k] = camera->parallel ? camera->forward[k] : p->prop.at[k] - camera->eye[k];
        squared += to_crown[k] * to_crown[k];
    }
    trn_pose_plant(&plant, to_crown[2] * to_crown[2] / squared);
    if (!plant.layout || plant.layout->model->slender)
        return trn_draw_blades(p, &plant);
    if (!plant.is_near)
        return draw_from_afar(p, &plant);
    draw_by_clumps(p, &plant);
    return 0;
}
