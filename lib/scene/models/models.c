// Makes a design's meshes, and a material for each of their patterns and colours. The colour is part of the picture,
// since not every program multiplies a picture by a material's colour.
#include "scene/models/models.h"

#include "instances/forms.h"
#include "materials/materials.h"
#include "scene/textures/pictures.h"

#include <stdlib.h>
#include <string.h>

// Colours that differ by no more than this in any channel share a material.
enum { COLOUR_TOLERANCE = 4 };

typedef struct {
    trn_source base;
    const trn_texel *texels;
    uint32_t colour;
} pattern_source;

static int channel_of(uint32_t colour, int channel) {
    return (int)(colour >> (16 - 8 * channel) & 255);
}

static trn_status read_pattern(trn_job *job, trn_source *source, const trn_raster *into) {
    const pattern_source *self = (pattern_source *)source;
    (void)job;
    for (int k = 0; k < source->header.layer_count; k++) {
        for (int64_t y = into->rect.y; into->planes[k] && y < into->rect.y + into->rect.h; y++) {
            const trn_texel *texels = self->texels + y * source->header.width + into->rect.x;
            uint8_t *row = trn_raster_at(into, k, into->rect.x, y);
            for (int64_t x = 0; x < into->rect.w; x++) {
                float code = k == 3 ? 255 * texels[x].opacity
                                    : texels[x].tint * (float)channel_of(self->colour, k) + 255 * texels[x].fixed[k];
                row[x] = (uint8_t)(trn_clampd(code, 0, 255) + 0.5);
            }
        }
    }
    return TRN_OK;
}

static trn_status add_picture(trn_job *job, trn_model_cache *cache, const trn_shape_part *part, trn_scene *scene,
                              trn_scene_material *material) {
    trn_texel **texels = &cache->patterns[part->pattern];
    bool is_spray = trn_is_spray(part->pattern);
    int side = trn_is_building_pattern(part->pattern) ? TRN_BUILDING_PATTERN_SIDE : TRN_PATTERN_SIDE;
    pattern_source *source;
    if (!*texels) {
        TRN_NEW(job, *texels, side * side);
        if (trn_is_building_pattern(part->pattern))
            trn_draw_building_pattern(part->pattern, *texels);
        else
            (is_spray ? trn_draw_spray : trn_draw_pattern)(part->pattern, *texels);
    }
    TRN_NEW(job, source, 1);
    *source = (pattern_source){{trn_texture_header(side, side, is_spray ? 4 : 3), read_pattern}, *texels, part->colour};
    trn_image image = {material->name, &source->base, .extension = "png", .is_srgb = true, .repeats = !is_spray};
    return trn_add_image(job, scene, image, &material->albedo_image);
}

typedef struct {
    trn_pattern pattern;
    uint32_t colour;
    int index;
} known_material;

static bool serves(const known_material *known, const trn_shape_part *part) {
    for (int k = 0; k < 3; k++)
        if (abs(channel_of(known->colour, k) - channel_of(part->colour, k)) > COLOUR_TOLERANCE)
            return false;
    return known->pattern == part->pattern;
}

static trn_status find_material(trn_job *job, trn_model_cache *cache, const trn_shape_part *part, trn_scene *scene,
                                int *index) {
    known_material known;
    for (size_t at = 0; at < cache->materials.length; at += sizeof known) {
        memcpy(&known, cache->materials.data + at, sizeof known);
        *index = known.index;
        if (serves(&known, part))
            return TRN_OK;
    }
    bool is_built = trn_is_building_pattern(part->pattern);
    bool is_window = part->pattern >= TRN_WINDOW_PATTERNS && part->pattern < TRN_FACADE_PATTERNS;
    trn_word name =
        is_built ? trn_building_pattern_name(part->pattern) : trn_choice_name(TRN_PATTERN_NAMES, (int)part->pattern);
    trn_scene_material material = trn_plain_material(trn_format(job, "model_%s_%06x", name.text, part->colour));
    TRN_TRY(material.name ? TRN_OK : TRN_FAILED);
    material.roughness = is_window ? 0.15f : 0.9f;
    material.opacity = trn_is_spray(part->pattern) ? TRN_CUT_OUT : TRN_OPAQUE;
    // Fire lays the inside of a building open.
    material.two_sided = part->pattern <= TRN_NO_PATTERN || is_built;
    for (int k = 0; k < 3 && part->pattern == TRN_NO_PATTERN; k++)
        material.colour[k] = trn_linear_channel(part->colour, k);
    TRN_TRY(part->pattern == TRN_NO_PATTERN ? TRN_OK : add_picture(job, cache, part, scene, &material));
    TRN_TRY(trn_add_scene_material(job, scene, material, index));
    cache->materials.job = job;
    trn_text_bytes(&cache->materials, &(known_material){part->pattern, part->colour, *index}, sizeof known);
    return trn_text_status(&cache->materials);
}

static trn_status take_mesh(trn_job *job, trn_model_cache *cache, const trn_shape *shape, trn_scene *scene,
                            trn_mesh *mesh) {
    *mesh = (trn_mesh){.error = shape->error};
    TRN_NEW(job, mesh->parts, shape->part_count);
    for (const trn_shape_part *own = shape->parts; own < shape->parts + shape->part_count; own++) {
        if (own->vertices.failed || own->colours.failed || own->triangles.failed)
            return TRN_FAILED;
        trn_part *part = &mesh->parts[mesh->part_count++];
        *part = (trn_part){.vertex_count = (int64_t)(own->vertices.length / sizeof(trn_vertex)),
                           .triangle_count = (int64_t)(own->triangles.length / sizeof(trn_triangle)),
                           .vertices = (void *)own->vertices.data,
                           .triangles = (void *)own->triangles.data,
                           .colours = (void *)own->colours.data};
        TRN_TRY(find_material(job, cache, own, scene, &part->material));
    }
    return TRN_OK;
}

trn_status trn_mesh_design(trn_job *job, trn_model_cache *cache, const trn_design *design, int lods, trn_scene *scene,
                           trn_prototype *prototype) {
    int form = design->form;
    bool is_timber = form == TRN_STUMP || form == TRN_LOG, is_building = trn_is_building(form);
    prototype->lod_count = (int)trn_clamp(lods, 1, is_building ? TRN_BUILDING_LODS : TRN_MODEL_LODS);
    for (int level = 0; level < prototype->lod_count; level++) {
        trn_shape shape = {job, {1, 1, 1}};
        if (trn_has_model(form))
            trn_shape_plant(&shape, design, cache->plants[design->plant_type], level);
        else if (is_building)
            trn_shape_building(&shape, design, level);
        else
            (is_timber ? trn_shape_timber : trn_shape_boulder)(&shape, design, level);
        TRN_TRY(take_mesh(job, cache, &shape, scene, &prototype->lods[level]));
    }
    return trn_check_cancelled(job);
}
