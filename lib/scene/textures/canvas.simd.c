// Draws on a detail texture. Items hide one another by their heights, and have soft edges a pixel wide.
#include "scene/textures/canvas.h"

#include "scene/textures/codes.h"
#include "scene/textures/fracture.h"

enum { SIDE = TRN_DETAIL_SIDE };

// How far, as a share of its size, noise may move the outline of a stone or a stain. A crack wanders by pixels.
static const float RAGGEDNESS = 0.45f, WANDERING = 4;

V_INLINE vf v_columns(int x) {
    return v_to_float(vi_ramp() + x);
}

// Two trains of ripples take turns, so their crests fork. Each is steeper in its lee.
V_INLINE vf ripples_at(int count, int x, int y, vf broad, vf other) {
    vf across = v_columns(x) * (1.0f / SIDE), bent = 0.35f * broad + (float)y * (2.0f / SIDE);
    vf first = (float)count * across + bent, second = (float)(count + 3) * across + bent - (float)y * (3.0f / SIDE);
    return v_mix(v_sin_turns(first + 0.09f * v_sin_turns(first)), v_sin_turns(second + 0.09f * v_sin_turns(second)),
                 v_smoothstep(-0.35f, 0.35f, other));
}

// Wind cuts packed snow into long steps that lie along it, each with a sharp edge and a sloping back.
V_INLINE vf sastrugi_at(const trn_canvas *canvas, int x, int y) {
    vf drawn_out = v_load(canvas->broad + trn_noise_index(canvas, x, 4 * y)) +
                   0.07f * v_load(canvas->medium + trn_noise_index(canvas, x, 3 * y));
    vf steps = 0.6f * drawn_out + 8.3f, within = steps - v_floor(steps);
    vf exposed = v_smoothstep(-0.5f, 0.5f, v_load(canvas->broad + trn_noise_index(canvas, x + SIDE / 2, y)));
    return 0.6f * drawn_out + exposed * (v_smoothstep(0, 0.2f, within) - within);
}

static void lay_bed(const trn_bed_recipe *bed, const float colour[3], uint32_t key, trn_canvas *canvas) {
    for (int at = 0; at < TRN_DETAIL_PIXELS; at += LANES) {
        int x = at % SIDE, y = at / SIDE, own = trn_noise_index(canvas, x, y);
        vf broad = v_load(canvas->broad + own), tone = v_all(1), roughness = v_all(1);
        vf height = bed->swell * broad + bed->lumps * v_load(canvas->medium + own);
        if (bed->ripples) {
            vf other = v_load(canvas->broad + trn_noise_index(canvas, x + SIDE / 2, y + SIDE / 3));
            vf ripples = ripples_at(bed->ripples, x, y, broad, other);
            height += bed->ripple_height * ripples;
            tone += (0.1f * (1 - colour[1])) * ripples * 0.5f;
        }
        if (bed->drifts > 0)
            height += bed->drifts * sastrugi_at(canvas, x, y);
        if (bed->has_pools) {
            vf wet = v_smoothstep(0.1f, -0.5f, height);
            height = v_max(height, v_all(-0.3f));
            tone -= 0.35f * wet;
            roughness -= 0.9f * wet;
        }
        // Grains that are smaller than a pixel.
        tone += (0.3f * (1 - colour[1])) * (v_uniform(v_hash(vi_ramp() + x, vi_all(y), key)) - 0.5f) * roughness;
        v_store(canvas->height + at, height);
        v_store(canvas->roughness + at, roughness);
        V_UNROLL
        for (int i = 0; i < 3; i++)
            v_store(canvas->colour[i] + at, colour[i] * tone);
    }
}

// An item at some pixels.
typedef struct {
    vf inside; // pixels from its outline
    vf height, tone;
} v_item;

// `a` and `b` run from -1 to 1 along and across it.
V_INLINE v_item item_at(const trn_item *item, trn_item_shape shape, vf a, vf b, vf noise) {
    vf top = 1 + item->tilt[0] * a + item->tilt[1] * b;
    if (shape == TRN_ANGULAR) {
        vf out = v_all(0);
        V_UNROLL
        for (int i = 0; i < TRN_STONE_SIDES; i++)
            out = v_max(out, item->sides[i][0] * a + item->sides[i][1] * b);
        vf in = 1 - out + 0.08f * noise;
        // Two more planes break the top into facets.
        top = v_min(top, 1.12f - 0.6f * (item->sides[0][0] * a + item->sides[1][1] * b));
        top = v_min(top, 1.2f - 0.75f * (item->sides[2][0] * a + item->sides[4][1] * b));
        return (v_item){in * item->width, v_min(top, 0.25f + 2.6f * in), v_all(1)};
    }
    if (shape == TRN_POINTED) {
        b -= item->bend * (a * a - 0.5f);
        vf in = 1 - a * a - v_abs(b);
        return (v_item){in * item->width, top + 0.25f * b * b, 1 + 0.22f * a};
    }
    if (shape == TRN_STICK) {
        b += noise * (0.4f * WANDERING / item->width);
        vf in = (0.8f - 0.2f * a - v_abs(b)) * item->width;
        return (v_item){v_min(in, (1 - v_abs(a)) * item->length), 1 - 0.8f * b * b, 1 + 0.3f * noise};
    }
    if (shape == TRN_CRACK) {
        b += noise * (trn_minf(WANDERING, 0.12f * item->length) / item->width);
        vf in = (1 - a * a - v_abs(b)) * item->width;
        return (v_item){v_min(in, (1 - v_abs(a)) * item->length - 0.5f), v_all(-1), v_all(1)};
    }
    vf out = v_sqrt(a * a + b * b);
    if (shape == TRN_STAIN)
        return (v_item){v_min(3 * (0.75f - out + RAGGEDNESS * noise) - 0.5f, v_all(0.2f)), v_all(0), v_all(1)};
    out += 0.12f * noise;
    return (v_item){(1 - out) * item->width, top * v_sqrt(v_positive(1 - out * out)), v_all(1)};
}

V_INLINE void paint(float *pixels, vf value, vf cover) {
    vf old = v_load(pixels);
    v_store(pixels, v_select(cover > 0, v_mix(old, value, cover), old));
}

V_INLINE void draw_pixels(const trn_item *item, trn_item_shape shape, int x, int y, vi is_wanted, trn_canvas *canvas) {
    int at = trn_canvas_index(x, y), own = trn_noise_index(canvas, x, y);
    vf right = v_columns(x) - item->x, noise = v_all(0);
    float down = (float)y - item->y;
    vf a = (right * item->along[0] + down * item->along[1]) * (1 / item->length),
       b = (down * item->along[0] - right * item->along[1]) * (1 / item->width);
    if (shape != TRN_POINTED)
        noise = v_clamp(v_load(canvas->medium + own) + (shape == TRN_STAIN ? 0.9f : 0.2f) * v_load(canvas->fine + own),
                        -1, 1);
    v_item found = item_at(item, shape, a, b, noise);
    vf cover = v_where(is_wanted, v_clamp(found.inside + 0.5f, 0, 1)), under = v_load(canvas->height + at), height;
    if (shape == TRN_STAIN || shape == TRN_CRACK) {
        height = under + item->thickness * found.height;
    } else {
        height = item->base + item->thickness * found.height;
        cover *= v_clamp(2 * (height - under) + 0.5f, 0, 1);
    }
    paint(canvas->height + at, height, cover);
    paint(canvas->roughness + at, v_all(item->roughness), cover);
    V_UNROLL
    for (int i = 0; i < 3; i++)
        paint(canvas->colour[i] + at, item->colour[i] * found.tone, cover);
}

// The x at which |x · across + y · down| is at most a reach lie within `half` of y · `shift`.
typedef struct {
    float shift, half;
} slab;

static slab slab_of(float across, float down, float reach) {
    return fabsf(across) < 1e-3f ? (slab){0, SIDE} : (slab){-down / across, reach / fabsf(across)};
}

// Only the pixels in a rectangle round the item are visited.
V_INLINE void draw_shape(const trn_item *item, trn_item_shape shape, trn_canvas *canvas) {
    float spread = shape == TRN_POINTED || shape == TRN_CRACK ? 1 : 1.2f, length = spread * item->length + 1;
    float width = (spread + 0.5f * fabsf(item->bend)) * item->width + 0.5f + (shape >= TRN_CRACK ? WANDERING : 0);
    float cosine = item->along[0], sine = item->along[1];
    float half_height = length * fabsf(sine) + width * fabsf(cosine),
          half_width = length * fabsf(cosine) + width * fabsf(sine);
    const slab slabs[2] = {slab_of(cosine, sine, length), slab_of(-sine, cosine, width)};
    for (int y = (int)(item->y - half_height) + 1; y <= (int)(item->y + half_height); y++) {
        float down = (float)y - item->y, span[2] = {-half_width, half_width};
        for (int k = 0; k < 2; k++) {
            span[0] = trn_maxf(span[0], down * slabs[k].shift - slabs[k].half);
            span[1] = trn_minf(span[1], down * slabs[k].shift + slabs[k].half);
        }
        int first = (int)(item->x + span[0]) + 1, last = (int)(item->x + span[1]);
        for (int x = first - first % LANES; x <= last; x += LANES)
            draw_pixels(item, shape, x, y, (vi_ramp() + x >= first) & (vi_ramp() + x <= last), canvas);
    }
}

static void draw_item(const trn_item *original, trn_canvas *canvas) {
    // The canvas cannot overlap a copy, so what follows from it is worked out once.
    const trn_item copy = *original, *item = &copy;
    if (item->shape == TRN_POINTED)
        draw_shape(item, TRN_POINTED, canvas);
    else
        draw_shape(item, item->shape, canvas);
}

// Sums down each column and then across, so that the width of a vector plays no part.
static float mean_of(const float *pixels) {
    _Alignas(64) float columns[SIDE] = {0};
    for (int at = 0; at < TRN_DETAIL_PIXELS; at += LANES)
        v_store(columns + at % SIDE, v_load(columns + at % SIDE) + v_load(pixels + at));
    double sum = 0;
    for (int x = 0; x < SIDE; x++)
        sum += columns[x];
    return (float)(sum / TRN_DETAIL_PIXELS);
}

// A row of heights that goes on for a vector past each end.
typedef struct {
    float heights[SIDE + 2 * TRN_MAX_LANES];
} wrapped_row;

static const float *wrap_row(const trn_canvas *canvas, int y, wrapped_row *row) {
    const float *heights = canvas->height + trn_canvas_index(0, y);
    memcpy(row->heights, heights + SIDE - TRN_MAX_LANES, sizeof(float[TRN_MAX_LANES]));
    memcpy(row->heights + TRN_MAX_LANES, heights, sizeof(float[SIDE]));
    memcpy(row->heights + TRN_MAX_LANES + SIDE, heights, sizeof(float[TRN_MAX_LANES]));
    return row->heights + TRN_MAX_LANES;
}

static void encode_normals(const trn_finish_recipe *finish, bool green_down, int y, trn_canvas *canvas) {
    wrapped_row row;
    const float *here = wrap_row(canvas, y, &row), *heights = canvas->height;
    for (int x = 0; x < SIDE; x += LANES) {
        int at = trn_canvas_index(x, y);
        vf to_east = 0.5f * finish->steepness * (v_load(here + x - 1) - v_load(here + x + 1)),
           to_south = 0.5f * finish->steepness *
                      (v_load(heights + trn_canvas_index(x, y - 1)) - v_load(heights + trn_canvas_index(x, y + 1))),
           up = 1 / v_sqrt(1 + to_east * to_east + to_south * to_south);
        v_store_signed_code(canvas->codes[TRN_DETAIL_NORMAL] + at, to_east * up);
        v_store_signed_code(canvas->codes[TRN_DETAIL_NORMAL + 1] + at, (green_down ? to_south : -to_south) * up);
        v_store_signed_code(canvas->codes[TRN_DETAIL_NORMAL + 2] + at, up);
    }
}

// Varies the albedo by the noises and by how far a pixel lies below those around it.
static void finish_row(const trn_finish_recipe *finish, int y, trn_canvas *canvas) {
    enum { CREVICE_PIXELS = 3 };
    wrapped_row row;
    const float *here = wrap_row(canvas, y, &row), *heights = canvas->height;
    for (int x = 0; x < SIDE; x += LANES) {
        int at = trn_canvas_index(x, y), own = trn_noise_index(canvas, x + SIDE / 4, y + SIDE / 5);
        vf around = v_load(here + x - CREVICE_PIXELS) + v_load(here + x + CREVICE_PIXELS) +
                    v_load(heights + trn_canvas_index(x, y - CREVICE_PIXELS)) +
                    v_load(heights + trn_canvas_index(x, y + CREVICE_PIXELS));
        vf sunk = v_clamp(0.5f * (0.25f * around - v_load(here + x)), -0.3f, 1), fine = v_load(canvas->fine + own);
        vf tone = (1 - finish->dirt * sunk) *
                  (1 + finish->mottling * v_load(canvas->medium + own) + finish->speckling * fine);
        V_UNROLL
        for (int i = 0; i < 3; i++)
            v_store(canvas->colour[i] + at, v_load(canvas->colour[i] + at) * tone);
        v_store(canvas->roughness + at, v_load(canvas->roughness + at) * (1 + 0.06f * sunk - 0.04f * fine));
    }
}

static void finish(const trn_finish_recipe *recipe, trn_canvas *canvas) {
    for (int at = 0; at < TRN_DETAIL_PIXELS; at += LANES) {
        int own = trn_noise_index(canvas, at % SIDE + SIDE / 2, at / SIDE + SIDE / 7);
        v_store(canvas->height + at, v_load(canvas->height + at) + recipe->lumps * v_load(canvas->medium + own) +
                                         recipe->grit * v_load(canvas->fine + own));
    }
    for (int y = 0; y < SIDE; y++)
        finish_row(recipe, y, canvas);
}

static trn_detail_means measure(trn_canvas *canvas) {
    trn_detail_means means = {mean_of(canvas->height)};
    for (int i = 0; i < 3; i++)
        means.colour[i] = trn_maxf(mean_of(canvas->colour[i]), 1e-9f);
    for (int at = 0; at < TRN_DETAIL_PIXELS; at += LANES)
        v_store(canvas->roughness + at, v_abs(v_load(canvas->height + at) - means.height));
    means.spread = mean_of(canvas->roughness);
    return means;
}

static void encode(const trn_finish_recipe *recipe, const trn_material *material, bool green_down, trn_canvas *canvas) {
    for (int y = 0; y < SIDE; y++)
        encode_normals(recipe, green_down, y, canvas);
    float factor = material->roughness / mean_of(canvas->roughness);
    for (int at = 0; at < TRN_DETAIL_PIXELS; at += LANES)
        v_store_code(canvas->codes[TRN_DETAIL_ROUGHNESS] + at, factor * v_load(canvas->roughness + at));
    trn_detail_means means = measure(canvas);
    for (int i = 0; i < 3; i++) {
        factor = material->colour[i] / means.colour[i];
        for (int at = 0; at < TRN_DETAIL_PIXELS; at += LANES)
            v_store_code(canvas->codes[TRN_DETAIL_ALBEDO + i] + at, v_to_srgb(factor * v_load(canvas->colour[i] + at)));
    }
    factor = 1 / (3.5f * means.spread);
    for (int at = 0; at < TRN_DETAIL_PIXELS; at += LANES)
        v_store_signed_code(canvas->codes[TRN_DETAIL_HEIGHT] + at,
                            (v_load(canvas->height + at) - means.height) * factor);
}

TRN_DEFINE_KERNELS(trn_canvas_kernels) = {lay_bed, trn_fracture_canvas, draw_item, finish, measure, encode};
