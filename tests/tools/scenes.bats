#!/usr/bin/env bats
# trender's light, water, things, fire and motion, against known answers.
load helper

changed() {
    compare -metric AE -fuzz 4% "$1" "$2" null: 2>&1 | cut -d ' ' -f 1 || true
}

# thing ROW...: level ground of 400 m, from 0,0 to 400,400 on the map, with these instances.
thing() {
    grid flat.tif 40 40 10
    printf '%s\n' kind,x,y,height,radius,yaw,material "$@" >things.csv
    tconv -p in.instances=things.csv flat.tif -o scene.tif
}

near_view() {
    trender -n 320x180 -p camera=200m,170m,14 -p target=200m,200m,16 -p clouds=0 "$@"
}

@test "a pole's shadow has the length and direction that the hour gives it" {
    thing building,200,200,50,2,0
    # At noon of an equinox on the 60th parallel the sun is 30 degrees up in the south, and the roof is at 47 m.
    trender -t map -n 400 -p hour=12 -p latitude=60 -p 'material=chalk #cccccc' scene.tif -o map.png
    trender -t map -n 400 -p hour=12 -p latitude=60 -p 'material=chalk #cccccc' -p shadows=no scene.tif -o lit.png
    dimmed() { calc "$(pixel map.png "$@") / $(pixel lit.png "$@")"; }
    between "$(dimmed 200 119)" 0 0.8
    same "$(dimmed 200 108) $(dimmed 200 210)" '1 1'
    trender -t map -n 400 -p hour=15 -p latitude=0 -p 'material=chalk #cccccc' scene.tif -o map.png
    between "$(calc "$(pixel map.png 244 200) / $(pixel map.png 258 200)")" 0 0.8
}

@test "depth and normals are those of the geometry, up to the near plane" {
    grid ramp.tif 101 101 '5 * x'
    trender -n 201x201 -p pass=depth -p camera=50,50,550 -p target=50,50,0 -p blades=no ramp.tif -o depth.tif
    near "$(pixel depth.tif 100 100)" 300 0.01
    trender -n 21x21 -p pass=normal -p camera=50,50,550 -p target=50,50,0 ramp.tif -o normal.tif
    near "$(pixel normal.tif 10 10 1)" -0.447 0.01
    near "$(pixel normal.tif 10 10 3)" 0.894 0.01
    # Ground and a wall that both pass behind the eye.
    thing building,203,200,60,2,0
    sed -i '1s/$/,length/; 2s/$/,,100/' things.csv
    trender -n 200x200 -p fov=90 -p pass=depth -p blades=no -p camera=200m,200m,10.5 -p target=200m,300m,10.5 -p in.instances=things.csv flat.tif -o depth.tif
    near "$(pixel depth.tif 50 199)" "0.5 / 0.995" 0.002
    near "$(pixel depth.tif 199 20)" "1 / 0.995" 0.002
    same "$(pixel depth.tif 50 20)" nan
}

@test "a camera under the ground or the sea is raised" {
    tgen -n 128 -o island.tif
    for place in 50%,50% 2%,2%; do
        says 'under the ground or the sea' trender -n 64x36 -p camera=$place,-500 -p target=40%,40% island.tif -o under.png
        trender -n 64x36 -p camera=$place -p target=40%,40% island.tif -o above.png
        cmp under.png above.png
    done
}

@test "the sky is blue by day, red toward the sunset, and dark with stars at night" {
    thing
    west() { trender -n 320x180 -p camera=20,20,30 -p target=0,20,60 -p clouds=0 -p hour="$1" scene.tif -o "$1.png"; }
    for hour in 10 18 24; do west $hour; done
    between "$(calc "$(tone 10.png 320x40+0+0 b) - $(tone 10.png 320x40+0+0 r)")" 50 255
    between "$(calc "$(tone 18.png 80x15+120+110 r) - $(tone 18.png 80x15+120+110 b)")" 50 255
    between "$(tone 24.png 320x80+0+0)" 0 50
    between "$(convert 24.png -crop 320x80+0+0 -format '%[fx:255*maxima.g]' info:)" 120 255
}

@test "still water mirrors what stands beyond it, as far down as that is tall" {
    grid bay.tif 200 200 'y < 10 ? 100 : -50'
    trender -n 200x200 -p fov=30 -p camera=100,110,5 -p target=100,0,5 -p wind=0 -p clouds=0 -p haze=0 -p sun_from=180 -p 'material=red #ff0000' bay.tif -o view.png
    # The wall is 1005 m away, so its image ends 39 rows below the horizon.
    between "$(calc "$(tone view.png 100x26+50+108 r) - $(tone view.png 100x26+50+108 b)")" 40 255
    between "$(calc "$(tone view.png 100x20+50+143 b) - $(tone view.png 100x20+50+143 r)")" 10 255
}

@test "a peak that reaches out of the picture leaves no stripe in the water" {
    grid bay.tif 200 200 'y < 10 ? 470 - 2 * (x < 100 ? 100 - x : x - 100) : -50'
    trender -n 200x120 -p fov=80 -p camera=100,110,60 -p target=100,0,-60 -p wind=0 -p clouds=0 -p haze=0 -p sun_from=0 -p sun_height=60 \
        -p 'material=red #ff0000' -p surround=mirror bay.tif -o view.png
    convert view.png -crop 200x3+0+117 -scale 200x1! -channel G -separate -compress none pgm:- |
        awk 'NR > 3 { for (i = 1; i <= NF; i++) { if (n++ && ($i - last) ^ 2 > most) most = ($i - last) ^ 2; last = $i } }
            END { print sqrt(most) }' >step
    between "$(cat step)" 0 2
}

@test "the map's edge is no cut, and a mirrored terrain goes on" {
    grid ridge.tif 65 65 '100 + 2 * x'
    depth() { trender -n 11x11 -p fov=1 -p pass=depth -p camera="$1",32,1000 -p target="$1",32,0 -p surround="$2" ridge.tif -o depth.tif && pixel depth.tif 5 5; }
    near "$(depth 66 fade)" "$(depth 62 fade)" 0.5
    near "$(depth 1000 mirror)" "$(depth 24 mirror)" 0.01
}

@test "a crown covers as much from afar as from near by" {
    thing tree,200,200,16,5,0
    cover() { trender -n "$1x$1" -p pass=depth -p blades=no -p wind=0 -p fov=4 -p camera=200m,-150m,22 -p target=200m,200m,24 scene.tif | tcalc -q -e 'tree = height < 400' | fact - "(.layers[1].mean * (.width * .height - .layers[1].voids) / .width / .height)"; }
    near=$(cover 900)
    for side in 300 100 40; do
        between "$(calc "$(cover $side) / $near")" 0.8 1.25
    done
}

@test "the wind moves a crown and leaves the foot of its trunk" {
    thing tree,200,200,12,4,0
    for clock in 0 2; do
        near_view -p clock=$clock -p wind=15 -p blades=no -p shadows=no scene.tif -o windy$clock.png
        near_view -p clock=$clock -p wind=0 scene.tif -o calm$clock.png
    done
    cmp calm0.png calm2.png
    between "$(changed windy0.png windy2.png)" 500 1e5
    same "$(changed 'windy0.png[320x40+0+138]' 'windy2.png[320x40+0+138]')" 0
}

@test "a fire is drawn before, during and after, and lights the night" {
    thing tree,200,200,12,4,0
    tburn -p fuel=3 -p wind=10 -p patchiness=0 -i 100m,200m scene.tif -o burnt.tif
    caught=$(tconv -f csv burnt.tif | awk -F, 'NR == 2 { print $17 }')
    near_view -p wind=10 scene.tif -o before.png
    near_view -p time=0 -p fire.smoke=0 burnt.tif -o early.png
    between "$(changed before.png early.png)" 0 1000
    near_view burnt.tif -o after.png
    between "$(calc "$(tone after.png 320x30+0+150) / $(tone before.png 320x30+0+150)")" 0.1 0.85
    near_view -p hour=24 -p time="$(calc "$caught + 1")" burnt.tif -o during.png
    near_view -p hour=24 burnt.tif -o cold.png
    between "$(calc "$(tone during.png 320x180+0+0 r) / $(tone cold.png 320x180+0+0 r)")" 4 1000
    tcalc -q -e 'burn = (column < 20) * 0.5' flat.tif | trender -t map -o painted.png
    between "$(calc "$(tone painted.png 15x40+0+0) / $(tone painted.png 15x40+25+0)")" 0.05 0.5
}

@test "a felled tree topples, and recorded boulders fall again" {
    thing tree,200,200,14,4,0
    tscatter -p mode=none -p brush='fell 200m,200m radius=20 toward=90' scene.tif -o felled.tif
    near_view -a 4 -p fps=0.2 -p felling=3 -p wind=0 felled.tif -o %d.png
    near_view -p wind=0 felled.tif -o lying.png
    cmp 3.png lying.png
    between "$(changed 0.png 1.png)" 500 1e5
    between "$(changed 0.png lying.png)" 2000 1e5
    grid cliff.tif 30 10 'x < 5 ? 110 : x < 10 ? 110 - 20 * (x - 5) : 10'
    tscatter -t rocks -n 30 -p radius=2,3 -p out.paths=paths.csv cliff.tif -o rocks.tif
    fall=(trender -t map -n 300 -p in.paths=paths.csv rocks.tif)
    "${fall[@]}" -a 9 -p fps=1 -p speed=0.25 -p frames.range=8 -o slow%d.png
    "${fall[@]}" -p clock=2 -o two.png
    "${fall[@]}" -p clock=0 -o start.png
    cmp slow8.png two.png
    between "$(changed start.png two.png)" 100 1e5
}

@test "any frames of a shot are the same alone, and video holds them" {
    tgen -s 7 -n 128 -p extent=1500 -p relief=200 | tscatter | tburn -q -p duration=60 -o island.tif
    printf '0 camera=10%%,90%%,300 target=50%%,50%%\n2 camera=50%%,80%%,200\n4 camera=90%%,90%%,400\n' >path.txt
    for motion in motion=turntable motion=day motion=fire timeline=path.txt; do
        trender -n 96x54 -a 5 -p $motion island.tif -o all%02d.png
        trender -n 96x54 -a 5 -p $motion -p frames.range=3,4 island.tif -o some%02d.png
        same "$(cksum all*.png | cut -d ' ' -f 1 | sort -u | wc -l)" 5
        cmp all03.png some03.png
        cmp all04.png some04.png
    done
    trender -n 96x54 -p camera=50%,80%,200 -p target=50%,50% -p clock=0.08 island.tif -o key.png
    between "$(changed key.png all02.png)" 0 20
    trender -n 96x54 -a 5 -p timeline=path.txt island.tif >shot.y4m
    same "$(head -1 shot.y4m | cut -d ' ' -f 1-4)" 'YUV4MPEG2 W96 H54 F25:1'
    same "$(tail -n +2 shot.y4m | wc -c)" $((5 * (6 + 96 * 54 * 3 / 2)))
    near "$(tail -c $((96 * 54 * 3 / 2)) shot.y4m | od -An -tu1 -N1 | xargs)" "$(convert all04.png -format '%[fx:16+219*(0.2126*p{0,0}.r+0.7152*p{0,0}.g+0.0722*p{0,0}.b)]' info:)" 1.5
    refuses 2 'needs a number in the name' trender -a 5 island.tif -o one.png
    refuses 2 "at '3 size=9': 'size' cannot change" trender -a 5 -p at='3 size=9' island.tif -o %d.png
}

@test "a texture tiles its material, and its normals catch the light" {
    thing
    convert -size 8x8 xc:red xc:blue +append halves.png
    convert -size 8x8 'xc:rgb(218,128,218)' 'xc:rgb(38,128,218)' +append roof.png
    map=(trender -t map -n 400 -p 'material=tile #888888' -p sun_from=270 scene.tif)
    "${map[@]}" -p texture=tile,halves.png,100 -o map.png
    between "$(pixel map.png 130 50 1)" 150 255
    between "$(pixel map.png 180 50 1)" 0 30
    "${map[@]}" -p texture=tile,halves.png,roof.png -o usual.png
    "${map[@]}" -p texture=tile,halves.png,roof.png,4 | cmp - usual.png
    "${map[@]}" -p texture=tile,halves.png,roof.png,100 -o bumped.png
    between "$(calc "$(pixel bumped.png 130 50 1) / $(pixel map.png 130 50 1)")" 0 0.8
    refuses 2 "no material 'moss'" "${map[@]}" -p texture=moss,halves.png -o map.png
}

@test "contours lie at their heights, and a sheet and a terminal get their pictures" {
    grid ramp.tif 200 100 'x + 0.5'
    trender -t map -p contours=20 -p scale_bar=yes -p 'material=chalk #cccccc' ramp.tif -o map.png
    between "$(calc "$(tone map.png 2x40+39+0) / $(tone map.png 2x40+49+0)")" 0 0.96
    between "$(calc "$(tone map.png 2x40+99+0) / $(tone map.png 2x40+39+0)")" 0 0.95
    # The bar of 1 km is 100 pixels long.
    same "$(pixel map.png 90 89) $(pixel map.png 189 89)" '242 140'
    tcalc -q -e 'back = -height' ramp.tif | trender -t sheet -n 800x200 -o sheet.png
    between "$(calc "$(tone sheet.png 20x20+370+20) - $(tone sheet.png 20x20+770+20)")" 150 255
    script -qec 'stty cols 40; trender ramp.tif' /dev/null >screen
    same "$(head -1 screen | grep -o '▀' | wc -l)" 40
}
