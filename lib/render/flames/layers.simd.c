// Composites slices from the front to the back. A slice is interpolated from its nodes, but is tested against the depth
// of each pixel, and a flame's edge is found for each pixel, so both stay sharp. Depths are metres.
#include "render/flames/layers.h"
#include "render/sky/shade.h"

// Each slice hides this much more than its opacity, so that a pixel closes for good instead of ever more slowly.
static const float CLOSING = 0.06f;
// Flames give at least as much light as they hide of the land close behind them, with a margin for the red that the
// tone curve cuts. Of the distance they make up for only this share of the horizon's light, or they would look pink
// against it.
static const float LAND_MARGIN = 1.5f, SKY_SHARE = 0.36f;
// The width of a streak as a share of the picture's, and how many of their lengths they rise in a second.
static const float STREAK = 0.0055f, STREAKS_A_SECOND = 11;
static const float LUMINANCE[3] = {0.2126f, 0.7152f, 0.0722f};

void trn_begin_layers(const trn_flames *flames, const trn_film *film, trn_rect rect, layers *tile) {
    const float *horizon = flames->shading->light.horizon;
    tile->rect = rect;
    tile->has_streaks = false;
    tile->distant_light =
        SKY_SHARE * (LUMINANCE[0] * horizon[0] + LUMINANCE[1] * horizon[1] + LUMINANCE[2] * horizon[2]) + 0.05f;
    for (int64_t y = 0; y < rect.h; y++) {
        int64_t row = (rect.y + y) * film->stride + rect.x;
        for (int64_t x = 0, at = y * LAYER_PITCH; x < TRN_BLOB_TILE_W + LANES; x += LANES, at += LANES) {
            vf shown[TRN_FILM_NEARNESS + 1] = {0};
            for (int i = 0; i <= TRN_FILM_NEARNESS && x < rect.w; i++)
                shown[i] = v_load_some(film->planes[i] + row + x, rect.w - x, 0);
            // A map's film has heights.
            vf own = shown[TRN_FILM_NEARNESS];
            v_store(tile->land_light + at, LAND_MARGIN * dot(shown, LUMINANCE));
            vf depth = flames->camera.parallel ? flames->camera.eye[2] - own : 1 / v_max(own, v_all(1e-12f));
            v_store(tile->surface + at, v_where(vi_ramp() < (int32_t)(rect.w - x), depth));
            EACH(k) v_store(tile->light[k] + at, v_all(0));
            v_store(tile->weighted_depth + at, v_all(0));
            v_store(tile->clear + at, v_all(1));
        }
    }
    trn_find_farthest(tile);
}

void trn_find_farthest(layers *tile) {
    for (int64_t block_row = 0; block_row < BLOCKS; block_row++) {
        float columns[TRN_BLOB_TILE_W];
        for (int64_t x = 0; x < TRN_BLOB_TILE_W; x += LANES) {
            vf farthest = v_all(0);
            for (int64_t y = block_row * BLOCK_H; y < trn_min((block_row + 1) * BLOCK_H, tile->rect.h); y++) {
                int64_t at = y * LAYER_PITCH + x;
                farthest = v_max(farthest, v_where(v_load(tile->clear + at) > 0, v_load(tile->surface + at)));
            }
            v_store(columns + x, farthest);
        }
        for (int64_t block = 0; block < BLOCKS; block++) {
            float farthest = 0;
            V_UNROLL for (int x = 0; x < BLOCK_W; x++) farthest = trn_maxf(columns[block * BLOCK_W + x], farthest);
            tile->farthest[block_row * BLOCKS + block] = farthest;
        }
    }
}

// Doubles the rows of a channel until they have a value for each pixel.
static void widen(layers *tile, const slice *own, int channel, int stride) {
    const float *from = own->channels[channel];
    int64_t pitch = own->columns, count = own->columns, rows = own->nodes / own->columns;
    for (int left = stride; left > 1; left /= 2) {
        // The last pass ends in the channel's own rows.
        float *to = tile->rows[__builtin_ctz((unsigned)left) % 2 ? channel : SLICE_CHANNELS];
        for (int64_t y = 0; y < rows; y++) {
            for (int64_t x = 0; x < count; x += LANES) {
                vf here = v_load(from + y * pitch + x), next = v_load(from + y * pitch + x + 1);
                v_store_pairs(to + y * LAYER_PITCH + 2 * x, here, 0.5f * (here + next));
            }
        }
        from = to;
        pitch = LAYER_PITCH;
        count = 2 * count - 1;
    }
}

// A flame that is large in the picture has eddies that are finer than its nodes. Streaks that race up the picture stand
// for those. All slices share them, so they are made once.
static void make_streaks(const trn_flames *flames, layers *tile) {
    const trn_camera *camera = &flames->camera;
    float per_streak = 1 / trn_maxf(STREAK * (float)camera->width, 4), lean[2];
    float upright = camera->parallel ? 0 : fabsf(camera->down[2]);
    float risen = (float)fmod(STREAKS_A_SECOND * flames->shading->look->clock, 4096);
    trn_flame_lean(flames->shading, 8, lean);
    float slant = upright * (lean[0] * camera->right[0] + lean[1] * camera->right[1]);
    for (int64_t y = 0; y < tile->rect.h; y++) {
        float row = (float)(tile->rect.y + y) * per_streak;
        vf along = v_all(row * (1 - 0.68f * upright) + risen);
        for (int64_t x = 0; x < TRN_BLOB_TILE_W + LANES; x += LANES) {
            vf across = v_to_float(vi_ramp() + (int32_t)(tile->rect.x + x)) * per_streak + slant * row;
            noise_sample broad = noise_3d(0.41f * across, 0.53f * along, v_all(0.3f * risen));
            across += 0.9f * broad.slope[1] + 1.5f * broad.value;
            for (int i = 0; i < 2; i++)
                v_store(tile->streaks[i] + y * LAYER_PITCH + x,
                        2 * noise_2d(across + 0.5f * (float)i, along + broad.slope[0], (uint32_t)i).value);
        }
    }
    tile->has_streaks = true;
}

static float share_of_streaks(const slice *own) {
    return trn_ease(90, 330, own->pixels);
}

// `light` is already multiplied by the opacity.
V_INLINE void gather(layers *tile, int64_t at, const vf light[3], vf opacity, float depth) {
    vf clear = v_load(tile->clear + at), left = v_positive(clear - opacity * (clear + CLOSING));
    EACH(k) add_to(tile->light[k] + at, clear * light[k]);
    add_to(tile->weighted_depth + at, (clear - left) * depth);
    v_store(tile->clear + at, left);
}

V_INLINE void gather_smoke(layers *tile, int64_t at, const vf values[SLICE_CHANNELS], vf shown, float depth) {
    vf light[3], opacity = shown * values[SMOKE_OPACITY];
    EACH(k) light[k] = shown * values[k];
    gather(tile, at, light, opacity, depth);
}

V_INLINE void gather_flame(layers *tile, int64_t at, vf values[SLICE_CHANNELS], vf shown, const slice *own,
                           float streaked) {
    float glow = (float)own->flames->shading->look->glow, sharpness = trn_minf(5 + 0.1f * own->pixels, 18);
    if (streaked > 0) {
        // They change with the heat, and so follow the folds of each slice.
        vf phase = 3 * values[FLAME_HEAT], second = v_abs(2 * (phase - v_floor(phase)) - 1);
        vf streak = streaked * v_mix(v_load(tile->streaks[0] + at), v_load(tile->streaks[1] + at), second);
        values[FLAME_EXCESS] += 0.09f * streak - 0.02f * streaked;
        values[FLAME_HEAT] *= 1 + 0.24f * streak;
    }
    vf light[3], opacity = shown * values[FLAME_OPACITY] * v_clamp(values[FLAME_EXCESS] * sharpness, 0, 1);
    if (!v_any(opacity > 0))
        return;
    EACH(k) light[k] = glow * opacity * emission_of(values[FLAME_HEAT], k);
    vf closeness = v_clamp(2 - v_load(tile->surface + at) * (0.8f / own->depth), 0, 1);
    vf behind = v_max(closeness * v_load(tile->land_light + at), v_all(tile->distant_light));
    // Cool flame holds little glowing soot, and no flame hides more light than it gives.
    vf hiding = v_min(opacity * v_min(2.4f * values[FLAME_HEAT], v_all(1)), dot(light, LUMINANCE) / behind);
    gather(tile, at, light, hiding, own->depth);
}

V_INLINE void add_rows(layers *tile, const slice *own, bool is_smoke, trn_rect pixels, int stride) {
    const int count = is_smoke ? SLICE_CHANNELS : FLAME_CHANNELS, shift = __builtin_ctz((unsigned)stride);
    const int64_t pitch = stride > 1 ? LAYER_PITCH : own->columns;
    const float per_spacing = 1 / own->class->spacing, front = own->depth - 0.5f * own->class->spacing;
    const float streaked = share_of_streaks(own);
    const float *rows[SLICE_CHANNELS];
    for (int i = 0; i < count; i++)
        rows[i] = stride > 1 ? tile->rows[i] : own->channels[i];
    for (int64_t y = 0; y < trn_min(pixels.h, tile->rect.h - pixels.y); y++) {
        float down = (float)(y & (stride - 1)) / (float)stride;
        for (int64_t x = 0; x < pixels.w; x += LANES) {
            int64_t at = (pixels.y + y) * LAYER_PITCH + pixels.x + x, upper = (y >> shift) * pitch + x;
            vi is_open = (vi_ramp() < (int32_t)(pixels.w - x)) & (v_load(tile->clear + at) > 0);
            vf shown = v_where(is_open, v_clamp((v_load(tile->surface + at) - front) * per_spacing, 0, 1));
            vf values[SLICE_CHANNELS];
            if (!v_any(shown > 0))
                continue;
            V_UNROLL for (int i = 0; i < count; i++) {
                values[i] = v_load(rows[i] + upper);
                if (down > 0)
                    values[i] = v_mix(values[i], v_load(rows[i] + upper + pitch), v_all(down));
                values[i] = v_where(is_open, values[i]);
            }
            if (is_smoke)
                gather_smoke(tile, at, values, shown, own->depth);
            else
                gather_flame(tile, at, values, shown, own, streaked);
        }
    }
}

void trn_add_slice(layers *tile, const slice *own, bool is_smoke, trn_rect pixels, int stride) {
    for (int i = 0; i < (is_smoke ? SLICE_CHANNELS : FLAME_CHANNELS); i++)
        widen(tile, own, i, stride);
    if (!is_smoke && !tile->has_streaks && share_of_streaks(own) > 0)
        make_streaks(own->flames, tile);
    if (is_smoke)
        add_rows(tile, own, true, pixels, stride);
    else
        add_rows(tile, own, false, pixels, stride);
}

// The air before the mean depth of what a pixel has gathered.
static void add_haze(const trn_flames *flames, int64_t x, int64_t y, vf depth, vf hidden, vf light[3]) {
    const trn_camera *camera = &flames->camera;
    vf across = (v_to_float(vi_ramp() + (int32_t)x) + (0.5f - camera->centre_x)) / camera->focal, air[3] = {0};
    float down = ((float)y + 0.5f - camera->centre_y) / camera->focal;
    vf length = v_sqrt(1 + down * down + across * across);
    ray r = {.distance = depth * length, .nearness = 1 / depth, .footprint = depth / camera->focal, .hits = vi_all(-1)};
    r.dither = v_all(0.5f);
    EACH(k) {
        r.direction[k] = (camera->forward[k] + down * camera->down[k] + across * camera->right[k]) / length;
        r.at[k] = camera->eye[k] + r.direction[k] * r.distance;
    }
    vf left = trn_add_aerial_perspective(flames->shading, &r, air);
    EACH(k) light[k] = light[k] * left + air[k] * hidden;
}

// So that water mirrors flames, and shows less through smoke.
static void cover_water(const trn_film *film, int64_t at, int64_t count, vf clear, vf depth, vi is_flame) {
    float *nearness = film->planes[TRN_FILM_NEARNESS] + at;
    v_store_some(nearness, v_select(is_flame, 1 / depth, v_load_some(nearness, count, 0)), count);
    for (int i = TRN_FILM_REFLECTANCE; i <= TRN_FILM_SKY_SHARE && i < film->plane_count; i++)
        v_store_some(film->planes[i] + at, v_where(~is_flame, clear * v_load_some(film->planes[i] + at, count, 0)),
                     count);
}

// Returns the light that glares.
V_INLINE vf cover_film(const trn_flames *flames, const layers *tile, const trn_film *film, int64_t x, int64_t y) {
    int64_t at = y * LAYER_PITCH + x, to = (tile->rect.y + y) * film->stride + tile->rect.x + x,
            count = tile->rect.w - x;
    vf clear = v_load(tile->clear + at), light[3], behind[3];
    vi is_covered = clear < 1;
    if (!v_any(is_covered))
        return v_all(0);
    EACH(k) light[k] = v_load(tile->light[k] + at);
    EACH(k) behind[k] = v_load_some(film->planes[k] + to, count, 0);
    vf depth = v_select(is_covered, v_load(tile->weighted_depth + at) / (1 - clear), v_all(1));
    vf flame_red = v_positive(light[0] - 2 * light[2]);
    if (!flames->camera.parallel)
        add_haze(flames, tile->rect.x + x, tile->rect.y + y, depth, 1 - clear, light);
    vf glaring = v_where(is_covered, v_positive(light[0] - 2 * light[2] - 0.3f * (1 - clear)));
    // Soot takes more of the blue than of the red, or thin flames would be pink against the sky.
    behind[2] -= v_where(is_covered, v_positive(behind[2] - behind[0]) * v_min(3 * flame_red, v_all(1)));
    EACH(k) v_store_some(film->planes[k] + to, v_select(is_covered, light[k] + clear * behind[k], behind[k]), count);
    if (!flames->camera.parallel)
        cover_water(film, to, count, clear, depth, (glaring > 0.3f) & (clear < 0.5f));
    return glaring;
}

void trn_end_layers(const trn_flames *flames, layers *tile, const trn_film *film, const trn_glare *glare) {
    for (int64_t y = 0; y < tile->rect.h; y++) {
        float *glaring = tile->rows[0];
        float *to = glare->planes[TRN_GLARE] + (tile->rect.y + y) / TRN_GLARE_TEXEL * glare->width;
        for (int64_t x = 0; x < tile->rect.w; x += LANES)
            v_store(glaring + x, cover_film(flames, tile, film, x, y) * (1.0f / (TRN_GLARE_TEXEL * TRN_GLARE_TEXEL)));
        for (int64_t x = 0; x < tile->rect.w; x++)
            to[(tile->rect.x + x) / TRN_GLARE_TEXEL] += glaring[x];
    }
}
