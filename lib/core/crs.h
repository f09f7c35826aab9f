// The little that Terrane needs to know of coordinate systems: their units, and where a longitude and latitude lie.
#ifndef TRN_CORE_CRS_H
#define TRN_CORE_CRS_H

#include "core/place.h"

// In metres.
#define TRN_FOOT 0.3048
#define TRN_SURVEY_FOOT (1200.0 / 3937)
#define TRN_EARTH_RADIUS 6378137.0

// The EPSG code, or 0.
int trn_crs_code(const trn_crs *crs);
bool trn_crs_in_degrees(const trn_crs *crs);
bool trn_crs_is_web_mercator(const trn_crs *crs);
// Whether a GeoTIFF's tie point names the centre of a cell instead of its corner.
bool trn_crs_ties_centres(const trn_crs *crs);
// Metres in one unit of a projected system's x and y.
double trn_crs_map_unit(const trn_crs *crs);
// Metres in one unit of height, or NaN if the system does not say.
double trn_crs_height_unit(const trn_crs *crs);
// Drops what a system says of heights, once they have been converted to metres.
trn_status trn_crs_forget_heights(trn_job *job, trn_crs *crs);

trn_crs trn_crs_wgs84(void);
trn_crs trn_crs_web_mercator(void);
// A projected system by its EPSG code, or 0 if unknown, whose map unit is so many metres.
trn_status trn_crs_projected(trn_job *job, long code, double unit, trn_crs *crs);

// False unless the system is in degrees, UTM or Web Mercator.
bool trn_crs_project(const trn_crs *crs, double longitude, double latitude, double *x, double *y);
// Sets the cell's size on the ground from the transform, as it is at the middle of the raster.
void trn_place_measure_cells(trn_place *place, trn_rect bounds);
// The latitude of the raster's middle to within a degree, or NaN where trn_crs_project would fail.
double trn_rough_latitude(const trn_place *place, trn_rect bounds);

#endif
