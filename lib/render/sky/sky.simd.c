// The sky: its colours, its sun, moon and stars, and its clouds as they were drawn for this frame.
#include "render/sky/shade.h"
#include "render/sky/state.h"

// From 0 opposite to the sun to 1 under it.
V_INLINE vf sunward(const trn_shading *s, const vf direction[3]) {
    vf side = 0.5f + 0.5f * (direction[0] * s->light.to_sun[0] + direction[1] * s->light.to_sun[1]);
    side *= side;
    return side * (0.35f + 0.65f * side * side);
}

void trn_clear_sky(const trn_shading *s, const vf direction[3], vf colour[3]) {
    const trn_light *light = &s->light;
    vf root = v_exp2(-2.6f * v_positive(direction[2])), low = root * root, side = sunward(s, direction);
    vf halo = v_positive(dot(direction, light->to_light));
    V_UNROLL for (int i = 0; i < 4; i++) halo *= halo;
    halo = 0.04f * halo + 0.16f * (halo * halo) * (halo * halo) * (halo * halo);
    // The afterglow is red at the horizon, and turns through yellow to a pale green before the blue above it.
    vf glows[] = {low * low * (0.2f + 0.8f * low), low * (0.25f + 0.75f * root), low * low * low};
    vf haze = low * (0.35f + 0.65f * low * low);
    EACH(k)
    colour[k] = light->zenith[k] + (light->horizon[k] - light->zenith[k]) * haze +
                (light->afterglow[k] - light->horizon[k]) * side * glows[k] +
                (0.6f * light->direct[k] + 0.4f * light->direct[k ? k : 1]) * halo;
}

// The first `count` planes of a picture of clouds. `place` is in texels.
V_INLINE void read_clouds(const trn_cloud_picture *picture, const vf place[2], int count, vf *values) {
    texel_spot spot;
    find_plane_texels(place[0], place[1], picture->width, picture->rows, vi_all(0), &spot);
    for (int i = 0; i < count; i++) {
        vf texels[4];
        gather_texels(picture->planes[i], &spot, texels);
        values[i] = blend_texels(&spot, texels);
    }
}

// Finds a direction's texel in the camera's picture of the clouds. Returns 1 within that, falling to 0 outside it.
V_INLINE vf find_in_view(const trn_shading *s, const vf direction[3], vf place[2]) {
    const trn_cloud_picture *view = &s->sky->view;
    vf ahead = dot(direction, s->camera.forward), scale = view->scale / v_max(ahead, v_all(1e-3f));
    place[0] = view->centre[0] + scale * dot(direction, s->camera.right);
    place[1] = view->centre[1] + scale * dot(direction, s->camera.down);
    vf outside = v_max(v_max(-place[0], place[0] - (float)view->width), v_max(-place[1], place[1] - (float)view->rows));
    return v_where((ahead > 1e-3f) & -(view->rows > 0), v_smoothstep(0.03f * (float)view->width + 1, 1, outside));
}

// The light of the clouds in a direction, and then the share of the sky that they hide.
static void find_clouds(const trn_shading *s, const vf direction[3], vf clouds[4]) {
    for (int i = 0; i < 4; i++)
        clouds[i] = v_all(0);
    if (!s->sky || !s->sky->clouds.tables)
        return;
    const trn_cloud_picture *dome = &s->sky->dome;
    vf place[2], coarse[4], in_view = find_in_view(s, direction, place);
    if (v_any(in_view > 0))
        read_clouds(&s->sky->view, place, 4, clouds);
    if (!dome->rows || !v_any(in_view < 1))
        return;
    for (int k = 0; k < 2; k++)
        place[k] = dome->centre[k] + dome->scale * direction[k] / (1 + v_abs(direction[2]));
    read_clouds(dome, place, 4, coarse);
    for (int i = 0; i < 4; i++) {
        vf own = v_where(direction[2] > -0.01f, coarse[i]);
        clouds[i] = v_select(in_view < 1, v_mix(own, clouds[i], in_view), clouds[i]);
    }
}

void trn_clouded_sky(const trn_shading *s, const vf direction[3], vf colour[3]) {
    vf clouds[4];
    trn_clear_sky(s, direction, colour);
    find_clouds(s, direction, clouds);
    EACH(k) colour[k] = colour[k] * (1 - clouds[TRN_CLOUD_HIDDEN]) + clouds[k];
}

// The share of a cloud that lies before `distance`. `weighted` is its own distance times what it hides.
V_INLINE vf share_before(vf distance, vf hidden, vf weighted) {
    vf middle = weighted / v_max(hidden, v_all(1e-6f)), half_depth = v_min(middle, 120 + 0.02f * middle) + 1e-3f;
    return v_smoothstep(-1, 1, (distance - middle) / half_depth);
}

vf trn_add_near_clouds(const trn_shading *s, const ray *r, vf colour[3]) {
    // Ruffles hang this many metres below the clouds' base.
    const float lowest = s->sky->clouds.base - 100;
    vi may_meet = r->hits & (v_max(r->at[2], v_all(s->camera.eye[2])) > lowest);
    if (!s->sky->clouds.tables || !s->sky->view.rows || !v_any(may_meet))
        return v_all(1);
    vf place[2], clouds[TRN_CLOUD_PLANES];
    may_meet &= find_in_view(s, r->direction, place) > 0;
    read_clouds(&s->sky->view, place, TRN_CLOUD_PLANES, clouds);
    vf first = clouds[TRN_CLOUD_FIRST], rest = v_positive(clouds[TRN_CLOUD_HIDDEN] - first);
    vf hidden = v_where(may_meet, first * share_before(r->distance, first, clouds[TRN_CLOUD_FIRST_DISTANCE]) +
                                      rest * share_before(r->distance, rest, clouds[TRN_CLOUD_REST_DISTANCE]));
    vf share = hidden / v_max(clouds[TRN_CLOUD_HIDDEN], v_all(1e-6f));
    EACH(k) colour[k] = v_select(may_meet, colour[k] * (1 - hidden) + share * clouds[k], colour[k]);
    return 1 - hidden;
}

// Each cell of a grid in space holds one star or none. Faint ones are many, and the bright ones are bluish or reddish.
V_INLINE void add_stars(const trn_shading *s, const vf direction[3], vf share, vf colour[3]) {
    const float cells = 170, pixel = (float)trn_clampd(cells * (float)s->samples / s->camera.focal, 0.03, 0.45);
    vf fraction[3], apart[3], radial = v_all(0), squared = v_all(0);
    vu code = {0};
    EACH(k) {
        vf place = direction[k] * cells + 0.0f, cell = v_floor(place);
        fraction[k] = place - cell;
        code = code * 521 + (vu)v_to_int(cell);
    }
    vi hash = (vi)v_hash((vi)code, vi_all(0), 0);
    EACH(k) apart[k] = fraction[k] - 0.3f - 0.4f * byte_of(hash, k + 1);
    EACH(k) radial += apart[k] * direction[k];
    EACH(k) squared += apart[k] * apart[k];
    vf rank = v_uniform(v_hash((vi)code, vi_all(1), 0)), tint = byte_of(hash, 0) - 0.5f;
    // The rank of a star half as bright as the brightest. A small picture shows fewer, or they would look like snow.
    const float half_bright = 0.0008f * trn_minf(0.085f / pixel, 1);
    vf bright = v_where((rank < 0.15f) & (v_abs(radial) < 0.25f), 2.3f * half_bright / (rank + half_bright));
    vf light = share * bright * v_exp2((squared - radial * radial) * (-3.2f / (pixel * pixel)));
    EACH(k) colour[k] += light * (1 + (float)(k - 1) * 0.6f * tint);
}

// 1 inside a disc of that radius in radians, with an edge that is a pixel wide.
V_INLINE vf disc(const trn_shading *s, const vf direction[3], const float centre[3], float radius) {
    vf squared = v_all(0);
    EACH(k) squared += (direction[k] - centre[k]) * (direction[k] - centre[k]);
    return v_clamp((radius - v_sqrt(squared)) * (s->camera.focal / (float)s->samples) + 0.5f, 0, 1);
}

void trn_whole_sky(const trn_shading *s, const vf direction[3], vf colour[3]) {
    const trn_light *light = &s->light;
    vf clouds[4];
    trn_clear_sky(s, direction, colour);
    find_clouds(s, direction, clouds);
    // Far clouds fade into the sky, but still hide what shines behind them.
    vf open = v_smoothstep(0.6f, 0, clouds[TRN_CLOUD_HIDDEN]) * (s->sky ? 1 - s->sky->clouds.overcast : 1);
    vf glare = 0.03f * v_exp2(2500 * v_min(dot(direction, light->to_sun) - 1, v_all(0)));
    vf sun = open * (disc(s, direction, light->to_sun, 0.008f) + glare);
    if (light->night > 0) {
        vf moon = disc(s, direction, light->to_moon, 0.011f), starlight = open * light->night * light->night;
        add_stars(s, direction, starlight * (1 - moon) * v_smoothstep(0.02f, 0.3f, direction[2]), colour);
        if (v_any(moon > 0))
            moon *= 1.3f + 1.1f * noise_3d(210 * direction[0], 210 * direction[1], 210 * direction[2]).value;
        EACH(k) colour[k] += light->night * open * moon;
    }
    EACH(k) colour[k] = (colour[k] + sun * light->sun_disc[k]) * (1 - clouds[TRN_CLOUD_HIDDEN]) + clouds[k];
}
