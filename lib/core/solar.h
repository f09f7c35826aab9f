// Where the sun stands. Angles are degrees.
#ifndef TRN_CORE_SOLAR_H
#define TRN_CORE_SOLAR_H

// On a day of the year, counted from 1.
double trn_declination(double day);
double trn_day_length(double latitude, double declination);

// The way to the sun, east, south and up, so many hours after noon.
void trn_sun_at(double latitude, double declination, double hours, double to_sun[3]);

#endif
