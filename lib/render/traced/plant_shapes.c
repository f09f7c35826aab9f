// Leaves become quads, which a filter cuts to their outline, and limbs become cones with round ends.
#include "render/traced/plant_shapes.h"

#include "render/plants/prepared.h"

#include <string.h>

// A coarse shape is the plant as it is drawn when it is so many samples high.
static const float COARSE_SAMPLES = 64;

trn_status trn_start_shapes(trn_job *job, trn_embree *embree, trn_shape_maker *maker) {
    *maker = (trn_shape_maker){embree};
    TRN_NEW(job, maker->room.leaves, TRN_MOST_LEAVES);
    TRN_NEW(job, maker->room.limbs, TRN_MOST_LIMBS);
    TRN_NEW(job, maker->counting, 4 * TRN_MOST_LEAVES);
    for (uint32_t i = 0; i < 4 * TRN_MOST_LEAVES; i++)
        maker->counting[i] = i;
    return TRN_OK;
}

// Rays are traced singly, so there is one hit.
static void cut_out_leaf(const struct RTCFilterFunctionNArguments *arguments) {
    const trn_plant_shape *shape = arguments->geometryUserPtr;
    const struct RTCHit *hit = (const struct RTCHit *)arguments->hit;
    const trn_posed_leaf *leaf = &shape->parts.leaves[hit->primID];
    int64_t row = trn_clamp((int64_t)(hit->u * TRN_CARD_SIDE), 0, TRN_CARD_SIDE - 1);
    int64_t column = trn_clamp((int64_t)(hit->v * TRN_CARD_SIDE), 0, TRN_CARD_SIDE - 1);
    if (leaf->card && trn_card_byte(leaf->card[row * TRN_CARD_SIDE + column], TRN_CARD_OPACITY) < 128)
        arguments->valid[0] = 0;
}

static trn_status add_leaves(trn_job *job, const trn_shape_maker *maker, trn_plant_shape *shape) {
    static const float ALONG[4] = {-1, 1, 1, -1}, ACROSS[4] = {-1, -1, 1, 1};
    const trn_embree *embree = maker->embree;
    size_t count = (size_t)shape->parts.leaf_count;
    float(*corners)[3];
    bool has_cards = false;
    TRN_NEW(job, shape->parts.leaves, count);
    TRN_NEW(job, corners, 4 * count);
    memcpy(shape->parts.leaves, maker->room.leaves, count * sizeof(trn_posed_leaf));
    for (size_t i = 0; i < 4 * count; i++) {
        const trn_posed_leaf *leaf = &shape->parts.leaves[i / 4];
        has_cards |= leaf->card != NULL;
        for (int k = 0; k < 3; k++)
            corners[i][k] = leaf->at[k] + ALONG[i % 4] * leaf->along[k] + ACROSS[i % 4] * leaf->across[k];
    }
    RTCGeometry mesh = embree->rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_QUAD);
    embree->rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, corners, 0, sizeof *corners,
                                       4 * count);
    embree->rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, maker->counting, 0,
                                       sizeof(uint32_t[4]), count);
    if (has_cards) {
        embree->rtcSetGeometryUserData(mesh, shape);
        embree->rtcSetGeometryIntersectFilterFunction(mesh, cut_out_leaf);
        embree->rtcSetGeometryOccludedFilterFunction(mesh, cut_out_leaf);
    }
    trn_attach_geometry(embree, shape->scene, mesh, TRN_SHAPE_LEAVES);
    return TRN_OK;
}

static bool starts_within(const trn_posed_limb *limb, float metres) {
    const float *start = limb->ends[0];
    return start[0] * start[0] + start[1] * start[1] + start[2] * start[2] < metres * metres;
}

// A round end would cover the face of a felled tree's cut, so it is drawn back by its radius.
static void draw_back(float first[4], const float last[4]) {
    float squared = 0;
    for (int k = 0; k < 3; k++)
        squared += (last[k] - first[k]) * (last[k] - first[k]);
    float share = trn_minf(first[3] / sqrtf(squared + 1e-12f), 0.9f);
    for (int k = 0; k < 3; k++)
        first[k] += share * (last[k] - first[k]);
}

static trn_status add_limbs(trn_job *job, const trn_shape_maker *maker, trn_plant_shape *shape) {
    const trn_embree *embree = maker->embree;
    size_t count = (size_t)shape->parts.limb_count;
    float(*ends)[2][4];
    TRN_NEW(job, shape->parts.limbs, count);
    TRN_NEW(job, ends, count);
    memcpy(shape->parts.limbs, maker->room.limbs, count * sizeof(trn_posed_limb));
    for (size_t i = 0; i < count; i++) {
        const trn_posed_limb *limb = &shape->parts.limbs[i];
        for (int end = 0; end < 2; end++) {
            memcpy(ends[i][end], limb->ends[end], sizeof limb->ends[end]);
            ends[i][end][3] = limb->radii[end];
        }
        if (limb->is_cut && shape->prop.cut && starts_within(limb, 0.01f * shape->prop.cut + limb->radii[0]))
            draw_back(ends[i][0], ends[i][1]);
    }
    RTCGeometry cones = embree->rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
    embree->rtcSetSharedGeometryBuffer(cones, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, ends, 0, sizeof(float[4]),
                                       2 * count);
    embree->rtcSetSharedGeometryBuffer(cones, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, maker->counting, 0,
                                       sizeof(uint32_t[2]), count);
    trn_attach_geometry(embree, shape->scene, cones, TRN_SHAPE_LIMBS);
    return TRN_OK;
}

static trn_status make_shape(trn_job *job, trn_shape_maker *maker, const trn_prop_view *view, const trn_prop *prop,
                             float scale, trn_plant_shape **made) {
    trn_plant_shape *shape;
    TRN_NEW(job, shape, 1);
    *made = shape;
    shape->kernels = TRN_PICK(job, trn_plant_part_kernels);
    shape->prop = *prop;
    shape->kernels->list(view, prop, scale, &maker->room);
    shape->parts.leaf_count = maker->room.leaf_count;
    shape->parts.limb_count = maker->room.limb_count;
    maker->leaf_count += maker->room.leaf_count;
    if (shape->parts.leaf_count + shape->parts.limb_count == 0)
        return TRN_OK;
    TRN_TRY(trn_new_embree_scene(maker->embree, &shape->scene));
    TRN_TRY(shape->parts.leaf_count ? add_leaves(job, maker, shape) : TRN_OK);
    TRN_TRY(shape->parts.limb_count ? add_limbs(job, maker, shape) : TRN_OK);
    TRN_TRY(trn_commit_embree_scene(maker->embree, shape->scene));
    maker->embree->rtcGetSceneBounds(shape->scene, &shape->bounds);
    return TRN_OK;
}

trn_status trn_make_plant_shape(trn_job *job, trn_shape_maker *maker, const trn_prop_view *view, const trn_prop *prop,
                                float scale, trn_plant_shape **made) {
    const float coarse_scale = COARSE_SAMPLES / prop->height;
    TRN_TRY(make_shape(job, maker, view, prop, scale, made));
    trn_plant_shape *shape = *made;
    if (prop->model == TRN_SWARD || !shape->scene)
        return TRN_OK;
    shape->coarse = shape;
    if (scale <= coarse_scale)
        return TRN_OK;
    TRN_TRY(make_shape(job, maker, view, prop, coarse_scale, &shape->coarse));
    const struct RTCBounds a = shape->bounds, b = shape->coarse->bounds;
    shape->bounds = (struct RTCBounds){
        trn_minf(a.lower_x, b.lower_x), trn_minf(a.lower_y, b.lower_y), trn_minf(a.lower_z, b.lower_z), 0,
        trn_maxf(a.upper_x, b.upper_x), trn_maxf(a.upper_y, b.upper_y), trn_maxf(a.upper_z, b.upper_z), 0};
    return TRN_OK;
}
