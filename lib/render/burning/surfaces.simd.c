// The ground and solids as they burn.
#include "render/burning/shade.h"

// Material chars behind a bright edge, glows in specks, and cools to black and to ash. `age` is 0 as the edge passes
// and about 1 when the flames have gone; `noise` is from -1 to 1. Metal only glows.
V_INLINE void char_surface(const trn_shading *s, vf age, vf severity, vf noise, vi is_metal, surface *own) {
    static const float SCORCH[3] = {0.115f, 0.068f, 0.026f}, CHAR[3] = {0.013f, 0.012f, 0.011f},
                       ASH[3] = {0.115f, 0.11f, 0.102f};
    float hardness = (float)s->look->hardness;
    age = v_clamp(age + 0.3f * (float)s->look->turbulence * noise, -100, 1000);
    vf present = v_smoothstep(0.03f, 0.12f, severity * (1 + 0.7f * noise)),
       passed = present * v_smoothstep(-0.12f, 0.06f, age * hardness);
    vf black = v_smoothstep(0.16f, 0.4f, severity + 0.1f * noise),
       ash = v_smoothstep(0.55f, 1, severity + 0.1f * noise) * v_smoothstep(1, 5, age);
    EACH(k)
    own->colour[k] = v_mix(
        own->colour[k], v_mix(v_mix(v_all(SCORCH[k]), v_all(CHAR[k]), black), v_all(ASH[k]), ash) * (1 + 0.25f * noise),
        passed * v_select(is_metal, v_all(0.25f), v_all(1)));
    vf edge = age * hardness * 6,
       embers = v_where(age > 0, v_exp2(-0.55f * age)) *
                v_select(is_metal, v_all(0.42f), 0.5f * v_smoothstep(-0.1f, -0.7f, noise) + 0.06f);
    own->heat = v_max(own->heat, present * v_max(v_where(~is_metal, 0.75f * v_exp2(-edge * edge)), embers * black));
}

void trn_add_scar(const trn_shading *s, const ray *r, ground *g) {
    const float minutes_in_flames = 3;
    vf scars[4], arrivals[4], latest = v_all(TRN_LONG_AGO);
    gather_texels(s->scene->scars, &g->spot, scars);
    vf severity = v_where(r->on_terrain, blend_texels(&g->spot, scars)) *
                  v_smoothstep(0.3f, 0.9f, fade_at(s->scene, r->at[0], r->at[1]));
    if (!v_any(severity > 0))
        return;
    gather_texels(s->scene->arrivals, &g->spot, arrivals);
    // Where the fire never came, it is taken to have come a little later than beside that.
    V_UNROLL for (int k = 0; k < 4; k++) latest = v_max(v_select(arrivals[k] < TRN_NEVER, arrivals[k], latest), latest);
    V_UNROLL for (int k = 0; k < 4; k++) arrivals[k] =
        v_select(arrivals[k] < TRN_NEVER, arrivals[k], latest + 0.3f * minutes_in_flames);
    vf noise = v_clamp(1.1f * g->mottle + 0.7f * detail_fade(r->footprint, 31) *
                                              noise_2d(r->at[0] * (1.0f / 31), r->at[1] * (1.0f / 31), 5).value,
                       -1, 1);
    vf age = ((float)s->look->fire_time - blend_texels(&g->spot, arrivals)) * (1 / minutes_in_flames);
    char_surface(s, age, severity * (1 - g->wet), noise, vi_all(0), &g->own);
    // Char is cracked, and ash lies smooth.
    EACH(k) g->own.normal[k] -= 0.2f * g->bump[k] * severity * (1 - severity) * v_clamp(age, 0, 1);
}

void trn_burn_solid(const trn_shading *s, const ray *r, vi is_solid, const prop_words *words, surface *own) {
    vi numbers = is_solid & words->colours & TRN_PROP_NUMBER;
    vf burned = PROP_FIELD(numbers, burned), noise = noise_3d(r->at[0], r->at[1], r->at[2]).value;
    if (!v_any(is_solid & (burned > 0)))
        return;
    // The fire climbs a wall in the first half of its time.
    vf progress = ((float)s->look->fire_time - PROP_FIELD(numbers, caught)) / (burned + 1e-6f),
       severity = v_where(is_solid & (burned > 0), v_all(0.55f));
    char_surface(s, 2 * progress - (r->at[2] - PROP_FIELD(numbers, at[2])) / PROP_FIELD(numbers, height), severity,
                 noise, (words->details & TRN_FACE_MATERIAL) == TRN_METAL, own);
    EACH(k) own->emitted[k] = v_where((progress < 0) | (burned == 0), own->emitted[k]);
    own->gloss = v_where((progress < 0.1f) | (burned == 0), own->gloss);
}
