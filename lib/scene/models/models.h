// The way from a form to the meshes of a prototype. A shape adds triangles to parts, each of a pattern in a colour.
#ifndef TRN_SCENE_MODELS_MODELS_H
#define TRN_SCENE_MODELS_MODELS_H

#include "scene/models/patterns.h"
#include "scene/models/vector.h"
#include "scene/plants/growth.h"
#include "scene/scene.h"

// What a model is to look like.
typedef struct {
    int form, state, variant;
    uint32_t colour;
    int plant_type;      // the number of its model, if it is a plant
    vector size;         // metres: half its width, half its length, and its height
    int style, material; // of a building
} trn_design;

typedef struct {
    trn_pattern pattern;
    uint32_t colour;
    trn_text vertices, colours, triangles;
} trn_shape_part;

enum { TRN_MOST_SHAPE_PARTS = 24, TRN_MODEL_LODS = 4, TRN_BUILDING_LODS = 2 };

// A mesh that is being made.
typedef struct {
    trn_job *job;
    vector stretch; // what multiplies the positions that are added
    float error;    // as in trn_mesh
    int part_count;
    trn_shape_part parts[TRN_MOST_SHAPE_PARTS];
    trn_shape_part *part; // which is being added to
} trn_shape;

// What is added from now on has this pattern and colour.
void trn_use_pattern(trn_shape *shape, trn_pattern pattern, uint32_t colour);
// `shade` darkens it, from 1 to 0. Returns its number.
uint32_t trn_shape_vertex(trn_shape *shape, vector at, vector normal, float u, float v, float shade);
void trn_shape_triangle(trn_shape *shape, uint32_t a, uint32_t b, uint32_t c);
// The triangles of a convex polygon whose corners are the vertices from `first` on.
void trn_shape_fan(trn_shape *shape, uint32_t first, int count);

// A circle about an axis. One of no sides is a point.
typedef struct {
    vector centre, axis;
    float radius, v;
    int sides;
} trn_ring;

// The surface between two rings, around which the pattern goes `wraps` times.
void trn_shape_tube(trn_shape *shape, const trn_ring *from, const trn_ring *to, float wraps, float shade);

// Adds a plant's thickest limbs until they have about `budget` triangles, and returns how many they have.
int trn_shape_limbs(trn_shape *shape, const trn_design *design, const trn_model *model, int level, int budget);

// Each makes one level of detail, from 0 for the finest.
void trn_shape_plant(trn_shape *shape, const trn_design *design, const trn_model *model, int level);
void trn_shape_boulder(trn_shape *shape, const trn_design *design, int level);
void trn_shape_timber(trn_shape *shape, const trn_design *design, int level);
void trn_shape_building(trn_shape *shape, const trn_design *design, int level);

// What the models of one scene share. Starts zeroed.
typedef struct {
    trn_model *plants[TRN_PLANT_TYPES]; // grown beforehand
    trn_texel *patterns[TRN_PATTERN_COUNT];
    trn_text materials; // those that are in the scene
} trn_model_cache;

// Gives a prototype, which has its name, up to `lods` meshes, and the scene their materials.
trn_status trn_mesh_design(trn_job *job, trn_model_cache *cache, const trn_design *design, int lods, trn_scene *scene,
                           trn_prototype *prototype);

#endif
