// The peer of the first view: the same heights, camera side and sun, with shadows and no anti-aliasing.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0.7, 0.42, -0.3> look_at <0.5, 0.05, 0.5> angle 60 right x * 16 / 9 }
light_source { <-900, 500, -420> color rgb 1 }
background { color rgb <0.5, 0.6, 0.8> }
height_field { png "view-heights.png" smooth scale <1, 0.24, 1> pigment { color rgb <0.3, 0.4, 0.2> } }
