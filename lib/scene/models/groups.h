// Sorts instances into groups that can share one model.
#ifndef TRN_SCENE_MODELS_GROUPS_H
#define TRN_SCENE_MODELS_GROUPS_H

#include "scene/models/own_models.h"
#include "scene/plants/growth.h"

// Variants, sizes and colours are merged until there are no more than the first count. Past the second, which species,
// forms and states alone must then exceed, a scene is refused.
enum { TRN_USUAL_GROUPS = 256, TRN_MOST_GROUPS = 4096 };

typedef struct {
    uint64_t species;
    int32_t own_model; // or -1
    uint32_t colour_class;
    uint8_t kind, form, state, variant; // a building's variant is its style
    int8_t size_classes[4];             // of a plant, the first is its age; of a building, the last is its material
} trn_group_key;

typedef struct {
    trn_group_key key;
    int plant_type; // the number of its model, if it is a plant
    // A building looks like the first of its group, since the mean of two styles or colours is neither.
    int style, material;
    uint32_t first_colour;
    int64_t count;
    double size_sums[3], colour_sums[3]; // of radius, length and height; of red, green and blue
} trn_instance_group;

// In the order of their first instances.
typedef struct {
    int count;
    trn_instance_group *items;
    int16_t *group_of; // for each instance
} trn_instance_groups;

trn_status trn_group_instances(trn_job *job, const trn_instance_list *list, const trn_own_models *models, int climate,
                               trn_instance_groups *groups);

#endif
