// The surface of a carriageway: asphalt with its aggregate, wheel tracks, patches, cracks, covers and worn lines, or
// gravel with ruts where it is too narrow for that. Lengths are metres.
#include "render/towns/surfaces.h"

static const float TOWN_ASPHALT[3] = {0.088f, 0.086f, 0.086f}, ROAD_ASPHALT[3] = {0.108f, 0.103f, 0.098f},
                   GRAVEL[3] = {0.23f, 0.195f, 0.15f}, IRON[3] = {0.05f, 0.043f, 0.038f};
// A road outside a town is of gravel below this half width, and any has a centre line above the second.
static const float LEAST_PAVED = 2.2f, LEAST_LINED = 2.45f;
static const float DASH_PERIOD = 6, DASH_LENGTH = 2.4f, LINE_WIDTH = 0.12f, CRACK_SPACING = 7, COVER_SPACING = 27,
                   COVER_RADIUS = 0.34f;

V_INLINE noise_sample road_noise(const spot *place, float across, float along, uint32_t salt, vf *shown) {
    *shown = detail_fade(place->blur[0], 1.5f * across) * detail_fade(place->blur[1], 2.5f * along);
    if (!v_any(*shown > 0))
        return (noise_sample){0};
    noise_sample noise = lattice_noise(place->at[0] * (1 / across), place->at[1] * (1 / along), place->key + salt);
    noise.value = v_where(*shown > 0, noise.value * *shown);
    return noise;
}

// Returns a factor of the brightness. Some stretches of a lane have been dug up and filled again.
V_INLINE vf find_patches(const spot *place) {
    vf column = floor_of(place->at[0] * (1 / 2.1f)), y = place->at[1] * (1 / 9.0f) + 0.37f * column, row = floor_of(y);
    vu key = key_of(column, row, place->key);
    vf x = place->at[0] - 2.1f * (column + 0.5f), half = 0.35f + 0.65f * chance_of(key, 1),
       length = 0.6f + 3.5f * chance_of(key, 2);
    vf patch = covered(x, -half, half, place->blur[0]) * covered(9 * (y - row - 0.5f), -length, length, place->blur[1]);
    return 1 + v_where(chance_of(key, 0) < 0.13f, patch * (0.55f * chance_of(key, 3) - 0.4f));
}

// Some stretches have a crack across them, and some a seam along them. Both are jagged by the noises.
V_INLINE vf find_cracks(const spot *place, vf blotches, vf mottle, vf chips) {
    vf row = floor_of(place->at[1] * (1 / CRACK_SPACING)), jag = 0.9f * blotches + 0.11f * mottle + 0.04f * chips;
    vu key = key_of(row, v_all(2), place->key);
    vf along = place->at[1] - CRACK_SPACING * (row + 0.2f + 0.6f * chance_of(key, 0));
    vf across = within(along + jag + 0.3f * (chance_of(key, 1) - 0.5f) * place->at[0], 0.011f, place->blur[1]);
    vf seam = within(place->at[0] - 0.35f + 0.3f * jag, 0.008f, place->blur[0]) * v_smoothstep(-0.05f, 0.15f, blotches);
    return v_max(v_where(chance_of(key, 2) < 0.45f, across), seam);
}

V_INLINE void add_covers(const road_view *road, look *own) {
    const spot *place = &road->place;
    vf row = floor_of(place->at[1] * (1 / COVER_SPACING));
    vu key = key_of(row, v_all(1), place->key);
    vf x = place->at[0] - (chance_of(key, 0) - 0.5f) * road->half_width;
    vf y = place->at[1] - COVER_SPACING * (row + 0.1f + 0.8f * chance_of(key, 1)), out = v_sqrt(x * x + y * y);
    vf blur = (v_abs(x) * place->blur[0] + v_abs(y) * place->blur[1]) / (out + 1e-4f) + 1e-4f;
    vf cover = v_where(road->in_town, within(out, COVER_RADIUS, blur));
    paint_over(own, IRON, cover);
    darken(own, 1 + cover * (1.3f * ruled(x, 0.07f, 0.03f, place->blur[0]) * ruled(y, 0.07f, 0.03f, place->blur[1]) -
                             0.7f * within(out - COVER_RADIUS + 0.05f, 0.012f, blur)));
}

void trn_surface_road(const road_view *road, look *own) {
    static const float PAINT[3] = {0.62f, 0.61f, 0.57f};
    const spot *place = &road->place;
    vi is_gravel = ~road->in_town & (road->half_width < LEAST_PAVED);
    vf shown, aside = v_abs(place->at[0]), paved = v_where(~is_gravel, v_all(1));
    vf blotches = road_noise(place, 3.1f, 5.3f, 1, &shown).value, smears = road_noise(place, 0.33f, 7, 2, &shown).value;
    vf mottle = road_noise(place, 0.21f, 0.23f, 3, &shown).value;
    vf chips = road_noise(place, 0.05f, 0.065f, 5, &shown).value;
    noise_sample stones = road_noise(place, 0.017f, 0.019f, 4, &shown);
    // Wheels polish two tracks in each lane, and oil drips between them.
    vf lane = v_select(is_gravel, v_all(0), 0.5f * road->half_width), from_lane = v_abs(aside - lane);
    vf used = road->is_open * detail_fade(place->blur[0], 1.6f);
    vf tracks = used * v_smoothstep(0.45f, 0.05f, v_abs(from_lane - 0.78f)),
       oil = used * v_smoothstep(0.45f, 0, from_lane);
    vf tone =
        1 + 0.42f * blotches + 0.22f * smears + (0.5f - 0.26f * paved) * mottle + 0.42f * chips + 0.75f * stones.value;
    tone *= 1 + tracks * (0.14f + 0.2f * smears) - oil * (0.14f - 0.3f * smears);
    tone *= v_mix(v_all(1), find_patches(place) * (1 - 0.7f * find_cracks(place, blotches, mottle, chips)), paved);
    *own = look_of(0);
    EACH(k)
    own->colour[k] =
        v_select(road->in_town, v_all(TOWN_ASPHALT[k]), v_select(is_gravel, v_all(GRAVEL[k]), v_all(ROAD_ASPHALT[k])));
    vf centre = within(place->at[0], LINE_WIDTH / 2, place->blur[0]) *
                ruled(place->at[1], DASH_PERIOD, DASH_LENGTH, place->blur[1]);
    vf edges = v_where(~road->in_town, within(aside - road->half_width + 0.35f, LINE_WIDTH / 2, place->blur[0]));
    vf lines = v_where(road->half_width > LEAST_LINED, road->is_open * (centre + edges)) + road->paint;
    darken(own, tone);
    paint_over(
        own, PAINT,
        v_min(lines, v_all(1)) *
            v_clamp(0.78f + 0.7f * mottle + 0.7f * chips + stones.value + 0.4f * blotches - 0.25f * tracks, 0, 1));
    add_covers(road, own);
    for (int k = 0; k < 2; k++)
        own->tilt[k] = v_where(shown > 0, -0.16f * shown * stones.slope[k]);
    own->shine = paved * (0.06f + 0.08f * tracks);
}
