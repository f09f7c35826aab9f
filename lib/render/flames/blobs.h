// Tongues of flame and puffs of smoke, which are drawn together as slices through one volume. Lengths are metres.
#ifndef TRN_RENDER_FLAMES_BLOBS_H
#define TRN_RENDER_FLAMES_BLOBS_H

#include "render/raster/raster.h"

struct trn_flames;

typedef struct {
    float at[3], radius; // of its foot
    float length;
    float size; // the flame length whose eddies it has
    float opacity;
    float spent; // from 0 to 1 as it cools and reddens
    float taper; // 0 for a round tip, and more for a point
} trn_tongue;

typedef struct {
    float at[3], radius;
    float size;       // of the plume whose billows it has
    float extinction; // per metre, in its middle
    float red, blue;  // the shares of light that it scatters
    float heat;       // as emission_of takes it
    float firelight;  // that falls on it
} trn_puff;

typedef struct {
    trn_puff *items;
    int64_t count, capacity;
} trn_puffs;

// Blobs of one class have eddies of one size, share their slices, and merge in them. Flames have the first classes.
enum { TRN_FLAME_CLASSES = 14, TRN_SMOKE_CLASSES = 16, TRN_BLOB_CLASSES = TRN_FLAME_CLASSES + TRN_SMOKE_CLASSES };

typedef struct {
    float size;
    float spacing;  // slice n lies at a depth of n + 0.5 times this
    float lean[2];  // of flames, for each metre of height
    float drift[3]; // of the noise, in m/s
} trn_blob_class;

typedef struct {
    trn_rect bounds; // in the units of the bins
    int32_t class, first_slice, last_slice;
    // It lies within `reach` of the line between two points in view space.
    float ends[2][3], reach;
    float at[3], per_radius; // from the eye
    union {
        struct {
            float per_height, per_foot, lean[2], opacity, spent, taper;
        } tongue;
        struct {
            float extinction, red, blue, heat, firelight;
        } puff;
    };
} trn_blob;

typedef struct {
    trn_blob *items;
    int64_t count, capacity;
    trn_blob_class classes[TRN_BLOB_CLASSES];
} trn_blobs;

// Tiles are drawn at pixels, and binned at this many times as fine.
enum {
    TRN_BLOB_BINNING = 3,
    TRN_BLOB_TILE_W = TRN_BIN_W / TRN_BLOB_BINNING,
    TRN_BLOB_TILE_H = TRN_BIN_H / TRN_BLOB_BINNING
};

void trn_set_blob_classes(struct trn_flames *flames);
trn_status trn_add_tongue(trn_job *job, struct trn_flames *flames, trn_tongue tongue);
// A puff casts its shadow even if it is out of sight, so all are listed before some become blobs.
trn_status trn_add_puff(trn_job *job, trn_puffs *list, trn_puff puff);
trn_status trn_add_puff_blobs(trn_job *job, struct trn_flames *flames);
// Sorts them by class and then by depth, and lists them for each tile.
trn_status trn_bin_blobs(trn_job *job, struct trn_flames *flames, trn_bins *bins);

#endif
