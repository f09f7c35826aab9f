// The ground, solids and plants of a frame as Embree holds them. Positions are metres east, south and up from the eye,
// which keeps them exact where they are seen from near by.
#ifndef TRN_RENDER_TRACED_GEOMETRY_H
#define TRN_RENDER_TRACED_GEOMETRY_H

#include "render/plants/parts.h"
#include "render/traced/embree.h"

// The numbers of the scene's geometries.
enum { TRN_TRACED_GROUND, TRN_TRACED_SOLIDS, TRN_TRACED_PLANTS };

typedef struct {
    trn_embree *embree;
    RTCScene scene;
    const trn_prop_view *view;
    struct trn_traced_solids *solids;
    struct trn_traced_plants *plants;
} trn_geometry;

// Light that has been scattered shows no detail, and so is traced through coarser plants.
typedef enum { TRN_ALL_DETAIL, TRN_DETAIL_AT_START, TRN_NO_DETAIL } trn_ray_detail;

typedef struct {
    float from[3], direction[3];
    float nearest, farthest; // in lengths of its direction
    trn_ray_detail detail;
} trn_ray;

typedef struct {
    float distance;  // in lengths of the ray's direction
    float normal[3]; // of the geometry, of length 1, and on the side that the ray came from
    uint32_t colour_word, normal_word, details_word; // as in a tile's samples, and so 0 for the ground
} trn_ray_hit;

trn_status trn_build_geometry(trn_job *job, const trn_prop_view *view, const trn_props *const *sets, int set_count,
                              trn_geometry *geometry);

// Each returns whether the ray meets anything .
bool trn_trace_ray(const trn_geometry *geometry, const trn_ray *sent, trn_ray_hit *hit);
bool trn_is_ray_blocked(const trn_geometry *geometry, const trn_ray *sent);

// For geometry.c. A prop is left out if it can neither be seen nor shade what is seen.
bool trn_is_cluster_traced(const trn_prop_view *view, const trn_cluster *cluster);
// Samples to a metre at a prop's distance.
float trn_traced_scale(const trn_prop_view *view, const trn_prop *prop);
// Turns a normal of any length to the side that the ray came from.
void trn_set_hit_normal(const struct RTCRay *query, const float normal[3], trn_ray_hit *hit);
uint32_t trn_normal_word(const float normal[3], float sky);

trn_status trn_add_traced_ground(trn_job *job, const trn_geometry *geometry);
trn_status trn_add_traced_solids(trn_job *job, const trn_props *props, trn_geometry *geometry);
trn_status trn_add_traced_plants(trn_job *job, const trn_props *const *sets, int set_count, trn_geometry *geometry);
void trn_describe_solid_hit(const trn_geometry *geometry, const struct RTCRayHit *query, trn_ray_hit *hit);
void trn_describe_plant_hit(const trn_geometry *geometry, const struct RTCRayHit *query, trn_ray_hit *hit);

#endif
