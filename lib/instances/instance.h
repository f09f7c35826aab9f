// The columns that Terrane's own instances have. Each instance describes itself, so sets merge without a table of
// species' traits. terrane(5) gives the meanings.
#ifndef TRN_INSTANCES_INSTANCE_H
#define TRN_INSTANCES_INSTANCE_H

#include "core/params.h"
#include "core/samples.h"
#include "core/terrain.h"
#include "instances/names.h"

// The values of these four are stored in files.
#define TRN_KIND_NAMES "tree|shrub|grass|flower|rock|building|stump|log"
typedef enum {
    TRN_TREE,
    TRN_SHRUB,
    TRN_GRASS,
    TRN_FLOWER,
    TRN_ROCK,
    TRN_BUILDING,
    TRN_STUMP,
    TRN_LOG,
    TRN_KIND_COUNT
} trn_kind;
#define TRN_FORM_NAMES                                                                                               \
    "broadleaf|bush|tuft|blossom|boulder|box|stump|log|conifer|palm|house|l_block|l_house|cylinder|silo|tower|snag|" \
    "umbrella|columnar|cactus"
// A kind's usual form has the kind's own number.
enum {
    TRN_CONIFER = TRN_KIND_COUNT,
    TRN_PALM,
    TRN_HOUSE,
    TRN_L_BLOCK,
    TRN_L_HOUSE,
    TRN_CYLINDER,
    TRN_SILO,
    TRN_TOWER,
    TRN_BARE_TREE,
    TRN_UMBRELLA,
    TRN_COLUMNAR,
    TRN_CACTUS,
    TRN_FORM_COUNT
};
#define TRN_STATE_NAMES "intact|felled|broken|scorched|burning|snag|burnt"
enum { TRN_INTACT, TRN_FELLED, TRN_BROKEN, TRN_SCORCHED, TRN_BURNING, TRN_SNAG, TRN_BURNT, TRN_STATE_COUNT };
#define TRN_MATERIAL_NAMES "auto|plant|wood|brick|concrete|stone|metal|explosive|plastic|cloth"
enum {
    TRN_PLANT = 1,
    TRN_WOOD,
    TRN_BRICK,
    TRN_CONCRETE,
    TRN_STONE,
    TRN_METAL,
    TRN_EXPLOSIVE,
    TRN_PLASTIC,
    TRN_CLOTH,
    TRN_MATERIAL_COUNT
};
// Only faces of models are made of these, and files do not store them. A roof covering rests on timbers.
enum { TRN_GLASS = TRN_MATERIAL_COUNT, TRN_ROOF_COVERING, TRN_FACE_MATERIAL_COUNT };

typedef struct {
    uint64_t id;
    double x, y, z;               // map coordinates of its foot
    uint64_t species;             // its name, packed
    float yaw, tilt;              // the compass direction of its length, and degrees that it leans that way
    float height, radius, length; // the last two are half its size across and along that direction
    float lift;                   // of its foot above the ground
    float caught, burned;         // the minute at which fire took it, and for how many it burned
    uint32_t colour;              // 0xRRGGBB
    uint8_t kind, form, state, material;
} trn_instance;

// Gives it the form and colour that a fire has left it with.
void trn_show_burns(trn_instance *instance);

// A trunk's radius as a share of the tree's height, and the share of that which it has lost at the top.
#define TRN_SLENDERNESS 0.018f
#define TRN_TAPER 0.6f

// Its own material, or else the usual one of its form.
int trn_material_of(const trn_instance *instance);

// The minutes for which it burns if nothing puts it out. An instance that is scorched and has burned for less was put
// out part of the way.
float trn_burning_time(const trn_instance *instance);

typedef struct {
    trn_instance *items;
    int64_t count, capacity;
} trn_instance_list;

// Makes room for `more`.
trn_status trn_instance_list_grow(trn_job *job, trn_instance_list *list, int64_t more);
// Row for row. Missing columns are 0, and values that are out of bounds are brought within them.
trn_status trn_list_instances(trn_job *job, const trn_instances *set, trn_instance_list *list);
// Adds the instances to the header's instances.
trn_status trn_add_instances(trn_job *job, const trn_instance_list *list, trn_header *header);
// Keeps the instances whose entry in `list`, which trn_list_instances gave, has an id other than 0, with its new
// values. Frees the list. `added` may be NULL.
trn_status trn_update_instances(trn_job *job, trn_instance_list *list, const trn_instance_list *added,
                                trn_header *header);

// Metres east and south of the raster's corner.
void trn_instance_position(const trn_place *place, const trn_instance *instance, double *east, double *south);
// Stands the instances on the source's ground. The source is read once more, so it is spooled.
trn_status trn_settle_instances(trn_job *job, trn_source **source);
// The height between the centres of cells, in a raster that holds those around it or ends there. NaN beside a void.
float trn_ground_at(const trn_header *header, const trn_raster *cells, double column, double row);

#endif
