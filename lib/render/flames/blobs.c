// Gives each tongue and puff that is in sight its class, its slices and its bounds in the picture.
#include "core/bulk.h"
#include "render/flames/state.h"

static const float SMALLEST_FLAME = 0.15f, FLAME_CLASS_RATIO = 3, SMALLEST_SMOKE = 0.25f;
// By quality, the slices in the size of a class.
static const float FLAME_SLICES[] = {4.5f, 5.3f, 9}, SMOKE_SLICES[] = {2.5f, 3.2f, 5};
// Noise wears a tongue down to its flame length from this many times as much, or less where it is too small to be seen
// well.
static const float UNWORN_LENGTH = 2;
// In pixels. A smaller flame is drawn this large, and fainter.
static const float LEAST_RADIUS = 1.2f, LEAST_LENGTH = 1.8f, LEAST_SIZE = 5;
// Beyond this length, the eddies of a flame grow only as its root.
static const float LARGE_FLAME = 9;
static const float SMOKE_RISE = 2.5f; // m/s

void trn_set_blob_classes(trn_flames *flames) {
    const trn_shading *s = flames->shading;
    trn_blob_class *own = flames->blobs.classes;
    float size = SMALLEST_FLAME;
    for (int i = 0; i < TRN_FLAME_CLASSES; i++, own++, size *= FLAME_CLASS_RATIO) {
        // Buoyant gas rises at a speed that goes as the root of the flame's length.
        *own = (trn_blob_class){size, size / FLAME_SLICES[s->look->quality]};
        trn_flame_lean(s, size, own->lean);
        for (int k = 0; k < 3; k++)
            own->drift[k] = 2.1f * sqrtf(size) * (k < 2 ? own->lean[k] : 1);
    }
    size = SMALLEST_SMOKE;
    for (int i = 0; i < TRN_SMOKE_CLASSES; i++, own++, size *= 2) {
        float wind = trn_smoke_wind(s, size), rise = SMOKE_RISE * trn_minf(0.3f * sqrtf(size), 1.5f);
        *own = (trn_blob_class){size, size / SMOKE_SLICES[s->look->quality],
                                .drift = {wind * s->downwind[0], wind * s->downwind[1], rise}};
    }
}

// `blob` comes with its class, its shape and its place in the scene.
static trn_status add_blob(trn_job *job, trn_flames *flames, trn_blob blob) {
    const trn_camera *camera = &flames->camera;
    const float centre[2] = {camera->centre_x, camera->centre_y};
    float spacing = flames->blobs.classes[blob.class].spacing, low[3], high[3];
    int64_t from[2], to[2];
    for (int k = 0; k < 3; k++) {
        low[k] = trn_minf(blob.ends[0][k], blob.ends[1][k]) - blob.reach;
        high[k] = trn_maxf(blob.ends[0][k], blob.ends[1][k]) + blob.reach;
        blob.at[k] -= camera->eye[k];
    }
    blob.first_slice = (int32_t)trn_clampd(low[2] / spacing + 0.5, 0, 1e9);
    blob.last_slice = (int32_t)trn_clampd(high[2] / spacing + 0.5, 0, 1e9) - 1;
    float near = trn_pixel_metres(camera, ((float)blob.first_slice + 0.5f) * spacing);
    float far = trn_pixel_metres(camera, high[2]);
    for (int k = 0; k < 2; k++) {
        from[k] = (int64_t)trn_clampd(centre[k] + trn_minf(low[k] / near, low[k] / far) - 1, 0, 2 * centre[k]);
        to[k] = (int64_t)trn_clampd(centre[k] + trn_maxf(high[k] / near, high[k] / far) + 2, 0, 2 * centre[k]);
    }
    blob.bounds = trn_rect_between(TRN_BLOB_BINNING * from[0], TRN_BLOB_BINNING * from[1], TRN_BLOB_BINNING * to[0],
                                   TRN_BLOB_BINNING * to[1]);
    if (blob.last_slice < blob.first_slice || trn_rect_empty(blob.bounds))
        return TRN_OK;
    trn_blobs *list = &flames->blobs;
    if (list->count == list->capacity)
        TRN_GROW(job, list->items, list->count, list->capacity = 2 * list->count + 1024);
    list->items[list->count++] = blob;
    return TRN_OK;
}

static trn_status add_tongue_in_class(trn_job *job, trn_flames *flames, const trn_tongue *own, float pixel, int class,
                                      float share) {
    float size = flames->blobs.classes[class].size, lean[2], tip[3];
    float unworn = 1.5f + (UNWORN_LENGTH - 1.5f) * trn_flame_resolution(size / pixel);
    float length = trn_maxf(own->length, 0.15f * size), radius = trn_maxf(own->radius, 0.3f * length);
    trn_flame_lean(flames->shading, own->size, lean);
    float height = unworn * length / sqrtf(1 + lean[0] * lean[0] + lean[1] * lean[1]);
    float foot = trn_minf(1.2f * radius, 0.5f * height), opacity = share * own->opacity * own->length / length;
    trn_blob blob = {.class = class,
                     .reach = radius + 0.16f * size,
                     .at = {own->at[0], own->at[1], own->at[2]},
                     .per_radius = 1 / radius,
                     .tongue = {1 / height, 1 / foot, {lean[0], lean[1]}, opacity, own->spent, own->taper}};
    for (int k = 0; k < 3; k++)
        tip[k] = own->at[k] + trn_maxf(height - 0.5f * radius, 0) * (k < 2 ? lean[k] : 1);
    trn_flames_view(flames, own->at, blob.ends[0]);
    trn_flames_view(flames, tip, blob.ends[1]);
    return add_blob(job, flames, blob);
}

trn_status trn_add_tongue(trn_job *job, trn_flames *flames, trn_tongue own) {
    trn_sighting seen = trn_sight_sphere(flames, own.at, 0);
    if (seen.outside > 2.5f * (own.length + own.radius) + 8 * seen.pixel || flames->shading->look->glow == 0)
        return TRN_OK;
    float radius = trn_maxf(own.radius, LEAST_RADIUS * seen.pixel),
          length = trn_maxf(own.length, LEAST_LENGTH * seen.pixel);
    // It fades more slowly than its area shrinks, since a flame is far brighter than a picture can show.
    own.opacity *= (0.3f + 0.7f * sqrtf(sqrtf(own.length / length))) *
                   trn_minf(2.5f * trn_maxf(own.radius, own.length) / radius, 1) * trn_ease(0, 0.1f, own.length);
    own.radius = radius;
    own.length = length;
    float eddies = trn_minf(own.size, sqrtf(LARGE_FLAME * own.size));
    float size = trn_maxf(trn_maxf(eddies, 0.35f * radius), LEAST_SIZE * seen.pixel);
    double place =
        trn_clampd(trn_log2(size / SMALLEST_FLAME) / trn_log2(FLAME_CLASS_RATIO), 0, TRN_FLAME_CLASSES - 1.01);
    // Halfway between two classes it passes from one to the other.
    float larger = trn_ease(0.42f, 0.58f, (float)(place - floor(place)));
    TRN_TRY(larger < 1 ? add_tongue_in_class(job, flames, &own, seen.pixel, (int)place, 1 - larger * larger) : TRN_OK);
    return larger > 0 ? add_tongue_in_class(job, flames, &own, seen.pixel, (int)place + 1, larger * (2 - larger))
                      : TRN_OK;
}

trn_status trn_add_puff(trn_job *job, trn_puffs *list, trn_puff puff) {
    if (list->count == list->capacity)
        TRN_GROW(job, list->items, list->count, list->capacity = 2 * list->count + 256);
    list->items[list->count++] = puff;
    return TRN_OK;
}

trn_status trn_add_puff_blobs(trn_job *job, trn_flames *flames) {
    for (int64_t i = 0; i < flames->puffs.count; i++) {
        const trn_puff *own = &flames->puffs.items[i];
        TRN_TRY(trn_poll(job, i));
        double class = trn_clampd(trn_log2(own->size / SMALLEST_SMOKE) + 0.5, 0, TRN_SMOKE_CLASSES - 1);
        trn_blob blob = {.class = TRN_FLAME_CLASSES + (int)class,
                         .reach = own->radius + 0.12f * own->size,
                         .at = {own->at[0], own->at[1], own->at[2]},
                         .per_radius = 1 / own->radius,
                         .puff = {own->extinction, own->red, own->blue, own->heat, own->firelight}};
        for (int end = 0; end < 2; end++)
            trn_flames_view(flames, own->at, blob.ends[end]);
        TRN_TRY(add_blob(job, flames, blob));
    }
    return TRN_OK;
}

typedef struct {
    int32_t class, slice, index;
} blob_rank;

static int by_rank(const void *first, const void *second) {
    const blob_rank *a = first, *b = second;
    if (a->class != b->class)
        return a->class - b->class;
    return a->slice != b->slice ? a->slice - b->slice : a->index - b->index;
}

trn_status trn_bin_blobs(trn_job *job, trn_flames *flames, trn_bins *bins) {
    trn_blobs *list = &flames->blobs;
    trn_camera fine = {.width = TRN_BLOB_BINNING * flames->camera.width,
                       .height = TRN_BLOB_BINNING * flames->camera.height};
    blob_rank *ranks;
    trn_blob *sorted;
    TRN_NEW(job, ranks, list->count);
    TRN_NEW(job, sorted, list->count);
    for (int32_t i = 0; i < list->count; i++)
        ranks[i] = (blob_rank){list->items[i].class, list->items[i].first_slice, i};
    TRN_TRY(trn_sort(job, ranks, list->count, sizeof *ranks, by_rank));
    for (int64_t i = 0; i < list->count; i++) {
        TRN_TRY(trn_poll(job, i));
        sorted[i] = list->items[ranks[i].index];
    }
    trn_free(job, ranks);
    trn_free(job, list->items);
    list->items = sorted;
    list->capacity = list->count;
    return trn_fill_bins(job, &fine, list->items, sizeof *list->items, list->count, bins);
}
