#!/usr/bin/env bats
# trender's surround, clouds and weather, measured in its pictures.
load helper

# measure NAME FILE...: a measure of sky_checks.py.
measure() {
    "$PYTHON" "$BATS_TEST_DIRNAME/sky_checks.py" "$@"
}

plain_view() {
    trender -q -p blades=no -p quality=draft -p haze=0 "$@"
}

@test "the surround is new land as rough as the map, and meets it without a step" {
    tgen -t mountains -n 129 -p cell=50 -o land.tif
    # From so far above, each pixel is a cell, and the map is the middle ninth.
    for surround in fade mirror; do
        plain_view -n 385x385 -p pass=depth -p camera=64,64,1000000 -p target=64,64,0 -p fov=1.10291 -p surround=$surround -p out.compress=none land.tif -o $surround.tif
    done
    read -r likeness roughness step < <(measure surround fade.tif)
    between "$likeness" -0.1 0.1
    between "$roughness" 0.5 1.5
    between "$step" 0.4 1.5
    read -r likeness _ < <(measure surround mirror.tif)
    between "$likeness" 0.7 1
}

@test "the surround's surface is as sharp as the map's" {
    tgen -t mountains -n 385 -p cell=17 -o land.tif
    # Each pixel is a cell, and the map fills the left half.
    plain_view -n 256x128 -p camera=384,192,200000 -p target=384,192,0 -p fov=1.2467 -p clouds=0 land.tif -o view.png
    between "$(measure sharpness view.png)" 0.75 1.3
}

@test "a cloud's shadow lies under it, and drifts at twice the wind" {
    grid flat.tif 11 11 0
    # The first frame looks up at the clouds, and the others down at as much of the ground, 40 m to a pixel.
    plain_view -n 160x160 -a 3 -p fov=116 -p sun_height=90 -p clouds=0.5 -p clouds.height=2000 -p wind=10 -p 'material=grey #808080' \
        -p at='0 camera=5,5,100 target=5,5,5000 clock=0' -p at='1 camera=5,5,1999 target=5,5,0 clock=0' -p at='2 clock=20' flat.tif -o %d.png
    read -r likeness east south < <(measure shadows 0.png 1.png 2.png)
    between "$likeness" 0.6 1
    near "$east" '2 * 10 * 20 / 40' 1
    near "$south" 0 1
}

@test "a peak stands out of a layer of cloud that hides the land below" {
    grid peak.tif 65 65 '(x - 32) ^ 2 + (y - 32) ^ 2 < 200 ? 3000 : 0'
    plain_view -n 48x48 -p camera=32,32,6000 -p target=32,32,0 -p fov=20 -p clouds=1 -p clouds.height=500 -p 'material=red #ff0000' peak.tif -o view.png
    between "$(calc "$(pixel view.png 24 24 1) - $(pixel view.png 24 24 3)")" 100 255
    between "$(pixel view.png 2 2 3)" 150 255
}

@test "rain slants with the wind, and near ground hides snow" {
    grid flat.tif 11 11 0
    rain() { plain_view -n 240x240 -p camera=5,5,300 -p target=5,0,300 -p weather.rain=40 -p wind="$1" -p wind_from="$2" "${@:3}" flat.tif -o "$1.png"; }
    rain 0 270
    rain 9 270
    rain 4 90
    # The wind at eye level is 0.7 of that at 10 m, and drops fall at 4.6 to 8.1 m/s.
    read -r still westerly easterly < <(measure slant 0.png 9.png 4.png)
    near "$still" 0 0.05
    between "$westerly" "$(calc '6.3 / 8.1')" "$(calc '6.3 / 4.6')"
    between "$easterly" "$(calc '-2.8 / 4.6')" "$(calc '-2.8 / 8.1')"
    for clock in 0 1; do
        plain_view -n 64x64 -p camera=5,5,0.15 -p target=5,5,0 -p weather.snow=5 -p wind=0 -p clock=$clock flat.tif -o ground$clock.png
    done
    between "$(compare -metric AE -fuzz 2% ground0.png ground1.png null: 2>&1 | cut -d ' ' -f 1)" 0 0
}

@test "snow of 1 cm/h leaves 2% of a wall's contrast at 1 km" {
    grid wall.tif 41 121 'y < 3 ? 600 : 0'
    for metres in 250 500; do
        plain_view -n 64x64 -p fov=2 -p camera=20,$((2 + metres / 10)),300 -p target=20,0,300 -p weather.snow=1 -p wind=0 \
            -p exposure=-1.5 -p 'material=black #000000' wall.tif -o $metres.png
    done
    plain_view -n 64x64 -p fov=2 -p camera=20,120,300 -p target=20,200,300 -p weather.snow=1 -p wind=0 -p exposure=-1.5 wall.tif -o air.png
    between "$(measure visibility 250.png 500.png air.png)" 800 1250
}

@test "lightning strikes in view at the start, lights the land, and is gone in half a second" {
    grid flat.tif 11 11 0
    plain_view -n 240x135 -a 2 -p fps=2.2 -p motion=still -p camera=5,5,30 -p target=5,0,35 -p hour=23 -p weather.lightning=1 flat.tif -o %d.png
    read -r bolt after gain < <(measure lightning 0.png 1.png)
    between "$bolt" 40 135
    same "$after" 0
    between "$gain" 1.3 20
}
