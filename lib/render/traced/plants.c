// Plants for tracing. A large one in the picture has a shape of its own where a strong wind or a fire has altered it.
// The others share a shape with those that look alike, which is turned, stretched and leant into each one's place.
// Embree's own instances take some hundreds of bytes each, so the placements are a user geometry.
#include "core/random.h"
#include "render/plants/prepared.h"
#include "render/traced/plant_shapes.h"

// Past this many leaves in all shapes, large plants share theirs too.
enum { MOST_OWN_LEAVES = 1500000, BURN_STEPS = 12 };
// A plant gets its own shape from this share of the picture's height, if it burns or the wind has these m/s.
static const float LARGE = 0.25f, BENDING_WIND = 8;

// A point p of the scene lies at to_shape · (p - at) in the shape.
typedef struct {
    const trn_plant_shape *shape;
    float at[3], to_shape[3][3];
    uint32_t colour;
} placement;

typedef struct {
    uint64_t key;
    trn_plant_shape *shape;
} shared_shape;

struct trn_traced_plants {
    const trn_embree *embree;
    placement *placements;
    int64_t count;
    trn_shape_maker maker;
    shared_shape *shared; // a hash table
    uint64_t slot_count;
};

// The rows of the inverse of a matrix whose columns are given.
static void invert(float columns[3][3], float inverse[3][3]) {
    float determinant = 0;
    for (int i = 0; i < 3; i++) {
        const float *a = columns[(i + 1) % 3], *b = columns[(i + 2) % 3];
        for (int k = 0; k < 3; k++)
            inverse[i][k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    }
    for (int k = 0; k < 3; k++)
        determinant += inverse[0][k] * columns[0][k];
    for (int i = 0; i < 9; i++)
        inverse[i / 3][i % 3] /= determinant;
}

static float times_row(const float row[3], float x, float y, float z) {
    return row[0] * x + row[1] * y + row[2] * z;
}

static void find_bounds(const struct RTCBoundsFunctionArguments *arguments) {
    const struct trn_traced_plants *plants = arguments->geometryUserPtr;
    placement own = plants->placements[arguments->primID];
    const struct RTCBounds *box = &own.shape->bounds;
    const float low[3] = {box->lower_x, box->lower_y, box->lower_z},
                high[3] = {box->upper_x, box->upper_y, box->upper_z};
    float columns[3][3], least[3], most[3];
    // The inverse of the transpose is the transpose of the inverse.
    invert(own.to_shape, columns);
    for (int k = 0; k < 3; k++) {
        least[k] = most[k] = own.at[k];
        for (int axis = 0; axis < 3; axis++) {
            least[k] += trn_minf(columns[axis][k] * low[axis], columns[axis][k] * high[axis]);
            most[k] += trn_maxf(columns[axis][k] * low[axis], columns[axis][k] * high[axis]);
        }
    }
    *arguments->bounds_o = (struct RTCBounds){least[0], least[1], least[2], 0, most[0], most[1], most[2], 0};
}

static struct RTCRay into_shape(const placement *own, const struct RTCRay *ray) {
    float x = ray->org_x - own->at[0], y = ray->org_y - own->at[1], z = ray->org_z - own->at[2];
    return (struct RTCRay){.org_x = times_row(own->to_shape[0], x, y, z),
                           .org_y = times_row(own->to_shape[1], x, y, z),
                           .org_z = times_row(own->to_shape[2], x, y, z),
                           .tnear = ray->tnear,
                           .dir_x = times_row(own->to_shape[0], ray->dir_x, ray->dir_y, ray->dir_z),
                           .dir_y = times_row(own->to_shape[1], ray->dir_x, ray->dir_y, ray->dir_z),
                           .dir_z = times_row(own->to_shape[2], ray->dir_x, ray->dir_y, ray->dir_z),
                           .tfar = ray->tfar,
                           .mask = ~0U};
}

// Which of a plant's two shapes a ray is traced through, if any. `inner` is in their axes.
static const trn_plant_shape *shape_for(const trn_plant_shape *shape, trn_ray_detail detail,
                                        const struct RTCRay *inner) {
    const struct RTCBounds *box = &shape->bounds;
    bool starts_inside = inner->org_x > box->lower_x && inner->org_x < box->upper_x && inner->org_y > box->lower_y &&
                         inner->org_y < box->upper_y;
    // From the ground, a crown is far away.
    starts_inside &= !shape->coarse || inner->org_z > 0.1f * box->upper_z;
    if (detail == TRN_ALL_DETAIL || (detail == TRN_DETAIL_AT_START && starts_inside))
        return shape;
    return shape->coarse && shape->coarse->scene ? shape->coarse : NULL;
}

// A hit keeps the normal in the shape's axes, and in `instID` the number of the part above these flags.
enum { ON_LIMB = 1, ON_COARSE = 2, PART_SHIFT = 2 };

static void intersect(const struct RTCIntersectFunctionNArguments *arguments) {
    const struct trn_traced_plants *plants = arguments->geometryUserPtr;
    const placement *own = &plants->placements[arguments->primID];
    struct RTCRayHit *outer = (struct RTCRayHit *)arguments->rayhit;
    struct RTCRayHit inner = {into_shape(own, &outer->ray), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    const trn_plant_shape *shape = shape_for(own->shape, outer->ray.id, &inner.ray);
    if (shape)
        trn_embree_intersect(plants->embree, shape->scene, &inner);
    if (inner.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return;
    outer->ray.tfar = inner.ray.tfar;
    outer->hit = inner.hit;
    outer->hit.geomID = TRN_TRACED_PLANTS;
    outer->hit.primID = arguments->primID;
    outer->hit.instID[0] = inner.hit.primID << PART_SHIFT | (shape == own->shape ? 0 : ON_COARSE) |
                           (inner.hit.geomID == TRN_SHAPE_LIMBS ? ON_LIMB : 0);
}

static void occlude(const struct RTCOccludedFunctionNArguments *arguments) {
    const struct trn_traced_plants *plants = arguments->geometryUserPtr;
    const placement *own = &plants->placements[arguments->primID];
    struct RTCRay *outer = (struct RTCRay *)arguments->ray, inner = into_shape(own, outer);
    const trn_plant_shape *shape = shape_for(own->shape, outer->id, &inner);
    if (shape)
        trn_embree_occlude(plants->embree, shape->scene, &inner);
    outer->tfar = inner.tfar;
}

// From 0 before it catches fire to 1 when it has burnt, and up to 4 as it cools.
static float burnt_share(const trn_prop_view *view, const trn_prop *prop) {
    if (prop->burned <= 0)
        return prop->state == TRN_SCORCHED && view->fire_time >= prop->caught ? 4.0f : 0.0f;
    return (float)trn_clampd((view->fire_time - prop->caught) / prop->burned, 0, 4);
}

// Plants with one key look alike at their distance.
static uint64_t likeness(const trn_prop_view *view, const trn_prop *prop, int level) {
    const uint32_t coarse_colour = 0xc0c0c0;
    uint64_t burn_step = (uint64_t)ceilf(BURN_STEPS * sqrtf(burnt_share(view, prop)));
    uint64_t cut_step = (uint64_t)ceilf(trn_minf(0.1f * (float)prop->cut / prop->height, 10));
    uint64_t key = trn_hash_position(prop->model, level, prop->colour & coarse_colour);
    return trn_hash(key, prop->state | (uint64_t)(prop->shed >> 5) << 8 | burn_step << 16 | cut_step << 24);
}

static trn_status find_shared_shape(trn_job *job, struct trn_traced_plants *plants, const trn_prop_view *view,
                                    const trn_prop *prop, float samples_high, trn_plant_shape **shape) {
    int level;
    frexpf(trn_minf(trn_maxf(samples_high, 2), 2000), &level);
    uint64_t key = likeness(view, prop, level), slot = key % plants->slot_count;
    while (plants->shared[slot].shape && plants->shared[slot].key != key)
        slot = (slot + 1) % plants->slot_count;
    if (!plants->shared[slot].shape) {
        trn_prop_view calm = *view;
        trn_prop upright = *prop;
        calm.wind = upright.sine = upright.tilt = upright.spin = 0;
        upright.cosine = 1;
        plants->shared[slot].key = key;
        TRN_TRY(trn_make_plant_shape(job, &plants->maker, &calm, &upright, ldexpf(1, level) / prop->height,
                                     &plants->shared[slot].shape));
    }
    *shape = plants->shared[slot].shape;
    return TRN_OK;
}

static void fit_shared_shape(const trn_prop_view *view, const trn_prop *prop, placement *own) {
    const trn_prop *made_of = &own->shape->prop;
    float axes[3][3], lean[2];
    trn_prop_axes(prop, axes);
    own->shape->kernels->find_lean(view, prop, lean);
    for (int k = 0; k < 3; k++) {
        // An upright prop's ahead is north, against the shape's second axis.
        axes[0][k] *= prop->radius / made_of->radius;
        axes[1][k] *= -prop->radius / made_of->radius;
        axes[2][k] = (axes[2][k] * prop->height + (k < 2 ? lean[k] : 0)) / made_of->height;
    }
    invert(axes, own->to_shape);
}

static trn_status place_plant(trn_job *job, struct trn_traced_plants *plants, const trn_prop_view *view,
                              const trn_prop *prop) {
    trn_plant_shape *shape;
    float scale = trn_traced_scale(view, prop), samples_high = scale * prop->height, burnt = burnt_share(view, prop);
    bool is_altered = (burnt > 0 && burnt < 2) || view->wind > BENDING_WIND;
    bool has_room = plants->maker.leaf_count < MOST_OWN_LEAVES;
    bool is_own =
        prop->model == TRN_SWARD || (is_altered && has_room && samples_high > LARGE * (float)view->camera.height);
    if (is_own)
        TRN_TRY(trn_make_plant_shape(job, &plants->maker, view, prop, scale, &shape));
    else
        TRN_TRY(find_shared_shape(job, plants, view, prop, samples_high, &shape));
    if (!shape->scene)
        return TRN_OK;
    placement *own = &plants->placements[plants->count++];
    *own = (placement){shape, .to_shape = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .colour = prop->colour};
    for (int k = 0; k < 3; k++)
        own->at[k] = prop->at[k] - view->camera.eye[k];
    if (!is_own)
        fit_shared_shape(view, prop, own);
    return TRN_OK;
}

static trn_status place_set(trn_job *job, struct trn_traced_plants *plants, const trn_prop_view *view,
                            const trn_props *props) {
    // One that is fewer samples across is left out.
    const float smallest = 0.25f;
    for (const trn_cluster *cluster = props->clusters; cluster < props->clusters + props->cluster_count; cluster++) {
        if (!trn_is_cluster_traced(view, cluster))
            continue;
        TRN_TRY(trn_check_cancelled(job));
        for (const trn_prop *prop = props->items + cluster->first;
             prop < props->items + cluster->first + cluster->count; prop++)
            if (trn_has_model(prop->form) && prop->height > 0 &&
                2 * prop->radius * trn_traced_scale(view, prop) > smallest)
                TRN_TRY(place_plant(job, plants, view, prop));
    }
    return TRN_OK;
}

trn_status trn_add_traced_plants(trn_job *job, const trn_props *const *sets, int set_count, trn_geometry *geometry) {
    trn_embree *embree = geometry->embree;
    struct trn_traced_plants *plants;
    int64_t most = 0;
    for (int set = 0; set < set_count; set++)
        most += sets[set]->count;
    TRN_NEW(job, plants, 1);
    *plants = (struct trn_traced_plants){embree, .slot_count = 2 * (uint64_t)most + 1};
    geometry->plants = plants;
    TRN_NEW(job, plants->placements, most);
    TRN_NEW(job, plants->shared, plants->slot_count);
    TRN_TRY(trn_start_shapes(job, embree, &plants->maker));
    for (int set = 0; set < set_count; set++)
        TRN_TRY(place_set(job, plants, geometry->view, sets[set]));
    trn_free(job, plants->shared);
    if (plants->count == 0)
        return TRN_OK;
    RTCGeometry placed = embree->rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_USER);
    embree->rtcSetGeometryUserPrimitiveCount(placed, (unsigned)plants->count);
    embree->rtcSetGeometryUserData(placed, plants);
    embree->rtcSetGeometryBoundsFunction(placed, find_bounds, NULL);
    embree->rtcSetGeometryIntersectFunction(placed, intersect);
    embree->rtcSetGeometryOccludedFunction(placed, occlude);
    trn_attach_geometry(embree, geometry->scene, placed, TRN_TRACED_PLANTS);
    return TRN_OK;
}

// A shared shape has the colour of the plant that it was made of.
static uint32_t recolour(uint32_t word, uint32_t from, uint32_t to) {
    uint32_t changed = word & 0xff000000U;
    for (int shift = 0; shift < 24; shift += 8)
        changed |=
            (uint32_t)trn_min((word >> shift & 255) * ((to >> shift & 255) + 8) / ((from >> shift & 255) + 8), 255)
            << shift;
    return changed;
}

void trn_describe_plant_hit(const trn_geometry *geometry, const struct RTCRayHit *query, trn_ray_hit *hit) {
    const placement *own = &geometry->plants->placements[query->hit.primID];
    const trn_plant_shape *shape = query->hit.instID[0] & ON_COARSE ? own->shape->coarse : own->shape;
    unsigned part = query->hit.instID[0] >> PART_SHIFT;
    float normal[3];
    for (int k = 0; k < 3; k++)
        normal[k] = own->to_shape[0][k] * query->hit.Ng_x + own->to_shape[1][k] * query->hit.Ng_y +
                    own->to_shape[2][k] * query->hit.Ng_z;
    trn_set_hit_normal(&query->ray, normal, hit);
    if (!(query->hit.instID[0] & ON_LIMB)) {
        const trn_posed_leaf *leaf = &shape->parts.leaves[part];
        uint32_t words[2] = {leaf->colour, leaf->normal};
        shape->kernels->paint_leaf(leaf, 2 * query->hit.u - 1, 2 * query->hit.v - 1, words);
        hit->colour_word = recolour(words[0], shape->prop.colour, own->colour);
        hit->normal_word = trn_normal_word(hit->normal, (float)(words[1] >> 24) / 255);
        return;
    }
    const trn_posed_limb *limb = &shape->parts.limbs[part];
    struct RTCRay ray = into_shape(own, &query->ray);
    const float point[3] = {ray.org_x + ray.tfar * ray.dir_x, ray.org_y + ray.tfar * ray.dir_y,
                            ray.org_z + ray.tfar * ray.dir_z};
    hit->colour_word = limb->colour;
    hit->normal_word = trn_normal_word(hit->normal, limb->sky);
    hit->details_word = shape->kernels->bark_details(limb, point);
}
