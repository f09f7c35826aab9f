// The habits of the built-in species. The numbers are chosen so that each looks like itself, and are not measurements.
#include "scene/plants/habits.h"

#include <string.h>

enum { DECIDUOUS, EVERGREEN };

// After its name, form and leaves' life, each has the fields of habits.h in these groups:
//   bark: kind, colour, twigs' colour, upper colour
//   trunk: girth, top, crookedness, flexibility, stems, roots, stubs
//   crown: base, widest, roundness, gaps
//   boughs: count, angle, arch, tropism, gnarl, lobes' radius, lobes' height
//   leaves: shape, count, length, width, chain, droop, flutter
//   flowers: stems, leaves, petals, length, width, rise, spike, colour, heart's colour
// clang-format off
const trn_habit trn_habits[TRN_HABITS] = {
    // Trees of cool climates.
    {"oak", TRN_CROWNED, DECIDUOUS, {TRN_FURROWED_BARK, 0x5d5445, 0x4a4136},
     {0.021f, 0.38f, 0.12f, 1, 1, TRN_SPUR_ROOTS, 4}, {0.26f, 0.5f, 2.7f, 0.12f},
     {26, 52, -0.2f, 0.2f, 0.32f, 0.28f, 0.72f}, {TRN_SPRAY_OF_LOBED_LEAVES, 9000, 0.19f, 0.72f, 2.2f, 0.06f, 0.4f}},
    {"birch", TRN_CROWNED, DECIDUOUS, {TRN_PAPERY_BARK, 0xd6d2c6, 0x3d2f2a},
     {0.0095f, 0.9f, 0.06f, 1.7f, 1, TRN_NO_ROOTS, 5}, {0.24f, 0.38f, 1.6f, 0.1f},
     {28, 40, 0.45f, -0.7f, 0.1f, 0.33f, 1.25f}, {TRN_SPRAY_OF_ROUND_LEAVES, 6500, 0.16f, 0.6f, 3.6f, 0.6f, 0.8f}},
    {"willow", TRN_CROWNED, DECIDUOUS, {TRN_FURROWED_BARK, 0x625846, 0x7a7038},
     {0.028f, 0.35f, 0.16f, 1.4f, 1, TRN_SPUR_ROOTS, 2}, {0.3f, 0.35f, 2.3f, 0.06f},
     {24, 48, 0.6f, -0.8f, 0.16f, 0.3f, 0.8f}, {TRN_SPRAY_OF_NARROW_LEAVES, 9000, 0.2f, 0.45f, 6.5f, 0.95f, 0.7f}},
    {"pine", TRN_CROWNED, EVERGREEN, {TRN_PLATED_BARK, 0x514840, 0x544434, 0x8f6242},
     {0.0115f, 0.93f, 0.04f, 1, 1, TRN_SPUR_ROOTS, 14}, {0.5f, 0.5f, 2.1f, 0.2f},
     {24, 76, -0.15f, 0.5f, 0.28f, 0.33f, 0.38f}, {TRN_TUFT_OF_NEEDLES, 5000, 0.17f, 0.7f, 1.8f, -0.3f, 0.15f}},
    {"spruce", TRN_WHORLED, EVERGREEN, {TRN_SCALY_BARK, 0x4d4640, 0x443a30},
     {0.0115f, 1, 0.006f, 0.9f, 1, TRN_SPUR_ROOTS, 34}, {0.13f, 0.1f, 0.98f, 0.06f},
     {190, 108, -0.2f, 0.5f, 0.04f}, {TRN_SPRAY_OF_NEEDLES, 9000, 0.22f, 0.48f, 3, 0.42f, 0.15f}},
    {"beech", TRN_CROWNED, DECIDUOUS, {TRN_SMOOTH_BARK, 0x605f56, 0x554c42},
     {0.0155f, 0.66f, 0.035f, 0.9f, 1, TRN_SPUR_ROOTS, 2}, {0.32f, 0.58f, 2.5f, 0.09f},
     {32, 42, 0.3f, -0.3f, 0.11f, 0.36f, 0.7f}, {TRN_SPRAY_OF_LEAVES, 10000, 0.2f, 0.7f, 2.6f, 0.1f, 0.4f}},
    {"fir", TRN_WHORLED, EVERGREEN, {TRN_SCALY_BARK, 0x65625c, 0x544a3e},
     {0.012f, 1, 0.004f, 0.8f, 1, TRN_SPUR_ROOTS, 20}, {0.17f, 0.12f, 1.15f, 0.04f},
     {180, 94, 0.05f, 0.15f, 0.03f}, {TRN_SPRAY_OF_NEEDLES, 9000, 0.23f, 0.55f, 3, 0.08f, 0.1f}},
    {"larch", TRN_WHORLED, DECIDUOUS, {TRN_PLATED_BARK, 0x584d44, 0x62533c},
     {0.0115f, 1, 0.015f, 1.2f, 1, TRN_SPUR_ROOTS, 22}, {0.22f, 0.15f, 1.05f, 0.2f},
     {160, 100, -0.3f, 0.7f, 0.1f}, {TRN_SPRAY_OF_NEEDLES, 6500, 0.2f, 0.4f, 3, 0.6f, 0.3f}},
    {"aspen", TRN_CROWNED, DECIDUOUS, {TRN_PAPERY_BARK, 0xa9ad98, 0x5c5646},
     {0.0095f, 0.88f, 0.025f, 1.5f, 1, TRN_NO_ROOTS, 9}, {0.38f, 0.52f, 2, 0.16f},
     {26, 50, 0, 0.4f, 0.16f, 0.35f, 0.95f}, {TRN_SPRAY_OF_ROUND_LEAVES, 6000, 0.17f, 0.75f, 2, 0.15f, 1}},
    // Trees of dry climates.
    {"holm_oak", TRN_CROWNED, EVERGREEN, {TRN_SCALY_BARK, 0x4b463e, 0x433c33},
     {0.026f, 0.36f, 0.12f, 0.7f, 1, TRN_SPUR_ROOTS, 2}, {0.2f, 0.35f, 2.4f, 0.1f},
     {28, 52, 0.1f, 0.2f, 0.26f, 0.3f, 0.8f}, {TRN_SPRAY_OF_LEAVES, 9000, 0.15f, 0.72f, 2, 0.02f, 0.25f}},
    {"stone_pine", TRN_CROWNED, EVERGREEN, {TRN_PLATED_BARK, 0x6b5648, 0x5c4636},
     {0.023f, 0.56f, 0.07f, 0.8f, 1, TRN_SPUR_ROOTS, 4}, {0.68f, 0.2f, 2.5f, 0.02f},
     {30, 50, -0.15f, 0.45f, 0.14f, 0.24f, 0.55f}, {TRN_TUFT_OF_NEEDLES, 9000, 0.19f, 0.75f, 1.8f, -0.35f, 0.15f}},
    {"cypress", TRN_CROWNED, EVERGREEN, {TRN_FURROWED_BARK, 0x6a5c4e, 0x4e4032},
     {0.014f, 0.92f, 0.008f, 1.2f, 1, TRN_NO_ROOTS, 0}, {0.05f, 0.25f, 1.45f, 0},
     {44, 22, -0.2f, 0.8f, 0.05f, 0.48f, 2.3f}, {TRN_SPRAY_OF_SCALES, 7500, 0.18f, 0.55f, 1.6f, -0.9f, 0.1f}},
    {"olive", TRN_CROWNED, EVERGREEN, {TRN_FURROWED_BARK, 0x6f6a5e, 0x666052},
     {0.05f, 0.3f, 0.3f, 0.8f, 2, TRN_SPUR_ROOTS, 2}, {0.26f, 0.4f, 2.5f, 0.14f},
     {22, 50, 0.1f, 0.1f, 0.32f, 0.3f, 0.9f}, {TRN_SPRAY_OF_NARROW_LEAVES, 6000, 0.14f, 0.6f, 2.4f, 0.05f, 0.6f}},
    {"poplar", TRN_CROWNED, DECIDUOUS, {TRN_FURROWED_BARK, 0x6c6758, 0x6a6450},
     {0.015f, 0.88f, 0.012f, 1.4f, 1, TRN_SPUR_ROOTS, 3}, {0.08f, 0.36f, 1.7f, 0.03f},
     {40, 24, -0.25f, 0.9f, 0.07f, 0.42f, 2.2f}, {TRN_SPRAY_OF_ROUND_LEAVES, 8500, 0.19f, 0.72f, 2, -0.5f, 0.95f}},
    {"acacia", TRN_CROWNED, EVERGREEN, {TRN_FURROWED_BARK, 0x5e5040, 0x54463a},
     {0.024f, 0.26f, 0.18f, 1, 1, TRN_NO_ROOTS, 1}, {0.74f, 0.45f, 4, 0.08f},
     {28, 42, 0.3f, -0.4f, 0.17f, 0.24f, 0.3f}, {TRN_FEATHER, 7500, 0.15f, 0.55f, 2.2f, 0, 0.5f}},
    {"saguaro", TRN_SUCCULENT, EVERGREEN, {TRN_RIBBED_BARK, 0, 0},
     {0.036f, 1, 0, 0.05f, 1, TRN_NO_ROOTS, 0}},
    {"date_palm", TRN_FRONDED, EVERGREEN, {TRN_RINGED_BARK, 0x6f5c46, 0},
     {0.018f, 0.8f, 0.03f, 1.2f, 1, TRN_NO_ROOTS, 0}, {0, 0, 0, 0.14f},
     {56, 112, 0, -1.05f, 0}, {TRN_ONE_BLADE, 5000, 0.27f, 0.1f, 1, -0.35f, 0.4f}},
    // Trees of the tropics.
    {"palm", TRN_FRONDED, EVERGREEN, {TRN_RINGED_BARK, 0x8a7e6a, 0},
     {0.0125f, 0.8f, 0.2f, 1.8f, 1, TRN_NO_ROOTS, 0}, {0, 0, 0, 0.1f},
     {27, 100, 0, -1.6f, 0}, {TRN_ONE_BLADE, 2700, 0.46f, 0.075f, 1, 0.55f, 0.7f}},
    {"mahogany", TRN_CROWNED, EVERGREEN, {TRN_SCALY_BARK, 0x665546, 0x50453a},
     {0.016f, 0.56f, 0.03f, 0.8f, 1, TRN_BUTTRESS_ROOTS, 1}, {0.48f, 0.6f, 3, 0.16f},
     {27, 44, 0.1f, 0.1f, 0.22f, 0.28f, 0.55f}, {TRN_SPRAY_OF_LEAVES, 8500, 0.24f, 0.7f, 2, 0.1f, 0.4f}},
    {"fig", TRN_CROWNED, EVERGREEN, {TRN_SMOOTH_BARK, 0x777264, 0x625a4a},
     {0.026f, 0.36f, 0.08f, 0.7f, 1, TRN_BUTTRESS_ROOTS, 0}, {0.3f, 0.62f, 3, 0.13f},
     {30, 46, 0.2f, 0, 0.24f, 0.28f, 0.62f}, {TRN_SPRAY_OF_LEAVES, 9000, 0.23f, 0.75f, 2, 0.08f, 0.35f}},
    {"kapok", TRN_CROWNED, EVERGREEN, {TRN_SMOOTH_BARK, 0x807d70, 0x6c6858},
     {0.019f, 0.74f, 0.015f, 0.6f, 1, TRN_BUTTRESS_ROOTS, 0}, {0.72f, 0.35f, 3, 0.1f},
     {28, 66, 0.2f, -0.1f, 0.2f, 0.25f, 0.42f}, {TRN_SPRAY_OF_LEAVES, 9000, 0.32f, 0.75f, 2.2f, 0.05f, 0.4f}},
    {"podocarp", TRN_CROWNED, EVERGREEN, {TRN_SCALY_BARK, 0x62554a, 0x4c4438},
     {0.018f, 0.8f, 0.04f, 0.9f, 1, TRN_SPUR_ROOTS, 5}, {0.24f, 0.35f, 1.8f, 0.17f},
     {32, 62, 0, 0.3f, 0.2f, 0.28f, 0.7f}, {TRN_SPRAY_OF_NARROW_LEAVES, 8000, 0.18f, 0.68f, 2, 0, 0.25f}},
    {"tree_fern", TRN_FRONDED, EVERGREEN, {TRN_SCALY_BARK, 0x40332a, 0},
     {0.018f, 0.84f, 0.08f, 1.2f, 1, TRN_NO_ROOTS, 0}, {0, 0, 0, 0.14f},
     {22, 72, 0, -1.5f, 0}, {TRN_FEATHER, 1100, 0.27f, 0.24f, 1, 0.12f, 0.4f}},
    {"mangrove", TRN_CROWNED, EVERGREEN, {TRN_SMOOTH_BARK, 0x70655a, 0x5a4c3e},
     {0.02f, 0.55f, 0.14f, 0.9f, 1, TRN_STILT_ROOTS, 0}, {0.28f, 0.4f, 2.6f, 0.14f},
     {24, 55, 0.1f, 0.2f, 0.22f, 0.32f, 0.75f}, {TRN_SPRAY_OF_LEAVES, 6500, 0.16f, 0.72f, 2, -0.1f, 0.3f}},
    // Shrubs.
    {"bush", TRN_CROWNED, DECIDUOUS, {TRN_SMOOTH_BARK, 0x5c5040, 0x54462f},
     {0.026f, 0.5f, 0.16f, 1.3f, 6, TRN_NO_ROOTS, 0}, {0.08f, 0.4f, 2.3f, 0.08f},
     {18, 40, 0.3f, -0.1f, 0.16f, 0.33f, 0.9f}, {TRN_SPRAY_OF_LEAVES, 2400, 0.085f, 0.72f, 2, 0.04f, 0.5f}},
    {"juniper", TRN_CROWNED, EVERGREEN, {TRN_FURROWED_BARK, 0x5e4c3e, 0x54432f},
     {0.036f, 0.35f, 0.25f, 0.7f, 5, TRN_NO_ROOTS, 0}, {0.02f, 0.15f, 1.6f, 0.08f},
     {20, 55, -0.2f, 0.6f, 0.2f, 0.28f, 0.8f}, {TRN_SPRAY_OF_SCALES, 2400, 0.085f, 0.55f, 2, -0.35f, 0.1f}},
    {"heather", TRN_CROWNED, EVERGREEN, {TRN_SMOOTH_BARK, 0x4e3f35, 0x4e3f35},
     {0.026f, 0.3f, 0.3f, 0.9f, 8, TRN_NO_ROOTS, 0}, {0.05f, 0.2f, 2.6f, 0.03f},
     {20, 55, -0.2f, 0.7f, 0.2f, 0.25f, 0.6f}, {TRN_SPRAY_OF_SCALES, 1600, 0.055f, 0.45f, 1.6f, -1.2f, 0.2f}},
    {"dwarf_birch", TRN_CROWNED, DECIDUOUS, {TRN_SMOOTH_BARK, 0x45372f, 0x45372f},
     {0.028f, 0.3f, 0.3f, 1, 7, TRN_NO_ROOTS, 0}, {0.05f, 0.25f, 2.6f, 0.12f},
     {18, 55, -0.1f, 0.4f, 0.25f, 0.27f, 0.6f}, {TRN_SPRAY_OF_ROUND_LEAVES, 1500, 0.055f, 0.7f, 1.8f, -0.15f, 0.5f}},
    {"maquis", TRN_CROWNED, EVERGREEN, {TRN_SMOOTH_BARK, 0x554a3e, 0x4d4234},
     {0.03f, 0.4f, 0.22f, 0.7f, 6, TRN_NO_ROOTS, 0}, {0.04f, 0.25f, 2.4f, 0.03f},
     {22, 48, 0, 0.3f, 0.22f, 0.3f, 0.8f}, {TRN_SPRAY_OF_LEAVES, 2800, 0.085f, 0.7f, 1.8f, -0.1f, 0.25f}},
    {"creosote", TRN_CROWNED, EVERGREEN, {TRN_SMOOTH_BARK, 0x6b655a, 0x5c554a},
     {0.026f, 0.55f, 0.14f, 1.4f, 11, TRN_NO_ROOTS, 0}, {0.3f, 0.6f, 2.8f, 0.15f},
     {20, 26, -0.1f, 0.3f, 0.14f, 0.24f, 1.1f}, {TRN_SPRAY_OF_ROUND_LEAVES, 1300, 0.06f, 0.62f, 1.8f, -0.3f, 0.4f}},
    {"sagebrush", TRN_CROWNED, EVERGREEN, {TRN_FURROWED_BARK, 0x686054, 0x787364},
     {0.05f, 0.3f, 0.35f, 0.7f, 4, TRN_NO_ROOTS, 0}, {0.18f, 0.4f, 2.5f, 0.1f},
     {16, 48, -0.1f, 0.6f, 0.3f, 0.3f, 0.9f}, {TRN_SPRAY_OF_NARROW_LEAVES, 1500, 0.05f, 0.55f, 1.7f, -0.7f, 0.3f}},
    {"tamarisk", TRN_CROWNED, DECIDUOUS, {TRN_SMOOTH_BARK, 0x5c4338, 0x6e4636},
     {0.026f, 0.6f, 0.12f, 1.7f, 6, TRN_NO_ROOTS, 0}, {0.12f, 0.5f, 2, 0.12f},
     {20, 30, 0.4f, -0.5f, 0.12f, 0.3f, 1.25f}, {TRN_SPRAY_OF_SCALES, 2800, 0.13f, 0.48f, 2.8f, 0.25f, 0.6f}},
    // Grasses.
    {"meadow", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0, 0},
     {0, 0, 0, 1, 0, TRN_NO_ROOTS, 0}, {0, 0, 0, 0.1f}, {0},
     {TRN_ONE_BLADE, 150, 0.27f, 0.032f, 1, 0.42f, 0.5f}},
    {"reed", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0x9a9460, 0},
     {0.0028f, 0, 0.1f, 1, 0, TRN_NO_ROOTS, 0}, {0, 0, 0, 0.15f}, {0},
     {TRN_ONE_BLADE, 90, 0.62f, 0.022f, 1, 0.17f, 0.6f}, {11, 0, 12, 0.07f, 0.1f, 4, 0.13f, 0x85745e, 0}},
    {"bunch_grass", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0, 0},
     {0, 0, 0, 0.8f, 0, TRN_NO_ROOTS, 0}, {0, 0, 0, 0.3f}, {0},
     {TRN_ONE_BLADE, 240, 0.32f, 0.02f, 1, 0.8f, 0.4f}},
    {"cotton_grass", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0x7d8450, 0},
     {0.004f, 0, 0.3f, 1, 0, TRN_NO_ROOTS, 0}, {0, 0, 0, 0.15f}, {0},
     {TRN_ONE_BLADE, 70, 0.14f, 0.036f, 1, 0.45f, 0.5f}, {7, 0, 5, 0.02f, 0.6f, 0.8f, 0.03f, 0xf4f2ea, 0}},
    {"sedge", TRN_HERB, EVERGREEN, {TRN_SMOOTH_BARK, 0, 0},
     {0, 0, 0, 0.8f, 0, TRN_NO_ROOTS, 0}, {0, 0, 0, 0.22f}, {0},
     {TRN_ONE_BLADE, 160, 0.16f, 0.04f, 1, 0.9f, 0.3f}},
    // Flowers.
    {"poppy", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0x5c7c3c, 0},
     {0.0045f, 0, 0.2f, 1, 0, TRN_NO_ROOTS, 0}, {0}, {0},
     {TRN_ONE_BLADE, 7, 0.06f, 0.2f, 1, 0.9f, 0.5f}, {5, 2, 5, 0.028f, 0.95f, 0.75f, 0, 0, 0x1c1618}},
    {"daisy", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0x527634, 0},
     {0.005f, 0, 0.22f, 1, 0, TRN_NO_ROOTS, 0}, {0}, {0},
     {TRN_ONE_BLADE, 8, 0.04f, 0.22f, 1, 1.1f, 0.4f}, {8, 2, 12, 0.018f, 0.32f, 0.12f, 0, 0, 0xe6b820}},
    {"gentian", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0x48703a, 0},
     {0.008f, 0, 0.25f, 0.7f, 0, TRN_NO_ROOTS, 0}, {0}, {0},
     {TRN_ONE_BLADE, 8, 0.035f, 0.32f, 1, 1.3f, 0.3f}, {6, 4, 6, 0.026f, 0.45f, 2, 0, 0, 0}},
    {"fireweed", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0x587238, 0},
     {0.0036f, 0, 0.08f, 1, 0, TRN_NO_ROOTS, 0}, {0}, {0},
     {TRN_ONE_BLADE, 0, 0.06f, 0.16f, 1, 0.9f, 0.5f}, {3, 18, 34, 0.018f, 0.62f, 0.4f, 0.32f, 0, 0}},
    {"lavender", TRN_HERB, EVERGREEN, {TRN_SMOOTH_BARK, 0x748466, 0},
     {0.003f, 0, 0.36f, 1, 0, TRN_NO_ROOTS, 0}, {0}, {0},
     {TRN_ONE_BLADE, 50, 0.1f, 0.07f, 1, 0.7f, 0.3f}, {34, 0, 8, 0.016f, 0.6f, 1.6f, 0.2f, 0, 0}},
    {"marigold", TRN_HERB, DECIDUOUS, {TRN_SMOOTH_BARK, 0x7c8a64, 0},
     {0.005f, 0, 0.32f, 1, 0, TRN_NO_ROOTS, 0}, {0}, {0},
     {TRN_ONE_BLADE, 12, 0.045f, 0.2f, 1, 1, 0.4f}, {12, 1, 10, 0.017f, 0.5f, 0.18f, 0, 0, 0xd09a18}},
    {"heliconia", TRN_HERB, EVERGREEN, {TRN_SMOOTH_BARK, 0x3f7430, 0},
     {0.007f, 0, 0.08f, 0.8f, 0, TRN_NO_ROOTS, 0}, {0}, {0},
     {TRN_ONE_BLADE, 6, 0.42f, 0.2f, 1, 0.2f, 0.4f}, {2, 0, 10, 0.075f, 0.32f, 0.6f, 0.33f, 0, 0}},
    {"saxifrage", TRN_HERB, EVERGREEN, {TRN_SMOOTH_BARK, 0x4c5e34, 0},
     {0.012f, 0, 0.9f, 0.3f, 0, TRN_NO_ROOTS, 0}, {0}, {0},
     {TRN_ONE_BLADE, 40, 0.022f, 0.4f, 1, 1.2f, 0.1f}, {22, 0, 5, 0.01f, 0.75f, 0.5f, 0, 0, 0}},
};
// clang-format on

int trn_usual_habit(int form) {
    static const char *const USUAL[TRN_FORM_COUNT] = {
        [TRN_SHRUB] = "bush", [TRN_GRASS] = "meadow",    [TRN_FLOWER] = "daisy",    [TRN_CONIFER] = "fir",
        [TRN_PALM] = "palm",  [TRN_UMBRELLA] = "acacia", [TRN_COLUMNAR] = "poplar", [TRN_CACTUS] = "saguaro"};
    for (int habit = 0; USUAL[form] && habit < TRN_HABITS; habit++)
        if (strcmp(trn_habits[habit].species, USUAL[form]) == 0)
            return habit;
    return 0;
}
