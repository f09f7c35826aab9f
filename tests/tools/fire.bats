#!/usr/bin/env bats
# Wildfire. CSV fields: 2 kind, 3 species, 4-5 x y, 8 height, 9 radius, 10 state, 17 caught, 18 burned.
# shellcheck disable=SC2016 # $N in single quotes is a field for awk
load helper

# Short grass that spreads at 1.212201 m/min in calm air, and at 27.18524 in a midflame wind of 2.2352 m/s.
even() {
    tburn -p fuel=1 -p moisture=0.08 -p patchiness=0 -p spotting=0 -p midflame=0 "$@"
}

plain() {
    tgen -t fbm -n "$1" -p relief=0 -p cell="$2" -p sea=none -p out.depth=32 -o plain.tif
}

# mean EXPRESSION [FILE]
mean() {
    tcalc -q -e "measured = $1" -p out.depth=32 "${2:--}" | fact - '.layers[-1].mean'
}

rows() {
    tconv -q -f csv "$@" | tail -n +2
}

@test "a calm fire is a circle" {
    plain 1301 1
    even -i 650,650 -p duration=520 plain.tif -o fire.tif
    for point in '1250 650' '650 50' '1074 1074' '96 420' '880 1204'; do
        read -r x y <<<"$point"
        near "$(calc "$(pixel fire.tif "$x" "$y" 3) * 1.212201 / sqrt(($x - 650) ^ 2 + ($y - 650) ^ 2)")" 1 0.01
    done
    same "$(pixel fire.tif 0 0 2) $(pixel fire.tif 0 0 3)" '0 1024'
}

@test "in wind from any side a fire is the model's ellipse" {
    plain 1301 1
    for wind in 2.2352 5.85; do
        rate=$(calc "1.212201 + (27.18524 - 1.212201) * ($wind / 2.2352) ^ (0.02526 * 3500 ^ 0.54)")
        long=$(calc "0.936 * exp(0.2566 * $wind) + 0.461 * exp(-0.1548 * $wind) - 0.397")
        for from in 0 100 202.5 315; do
            even -i 650,650 -p midflame=$wind -p wind_from=$from -p duration="$(calc "600 / $rate")" plain.tif |
                tcalc -q -e "burnt = burn > 0; head = burnt * ((650 - column) * sin($from) + (row - 650) * cos($from))" >fire.tif
            near "$(fact fire.tif '.layers[-1].max')" 600 18
            near "$(calc "$(fact fire.tif '.layers[-2].mean') * 1301 ^ 2 / (3.14159 * (600 / (1 + sqrt(1 - 1 / $long ^ 2))) ^ 2 / $long)")" 1 0.05
        done
    done
}

@test "fire runs uphill by the model's amount, along the ground" {
    grid slope.tif 200 41 '100 + 5 * x'
    even -i 20,20 -p duration=none -l arrival,flame slope.tif -o fire.tif
    # Model 1 is packed to 0.0010625.
    near "$(calc "1500 * sqrt(1.25) / $(pixel fire.tif 170 20 2) / (1.212201 * (1 + 5.275 * 0.0010625 ^ -0.3 * 0.25))")" 1 0.005
    plain 60 10
    even -i 5,30 -p midflame=2.2352 -l flame plain.tif -o flame.tif
    near "$(pixel flame.tif 50 30 2)" 1.262 0.01
}

@test "water, voids, bare and damp ground do not burn, and nothing burns twice" {
    tgen -s 7 -n 200 -p extent=3000 | terode | terode -t water | tcalc -q -e 'all = 1' -o island.tif
    tburn -p ignition.mask=all -p duration=none island.tif -o burnt.tif
    between "$(mean 'burn > 0' burnt.tif)" 0.1 0.4
    tconv -q -l splat island.tif | tcalc -q -e 'bare = 1 - splat.grass' | tconv -q -l bare -o bare.tif
    tconv -q -l bare -p out.depth=32 bare.tif -o barren.pfm
    same "$(tcalc -q -p file=barren.pfm -e 'wrong = (burn > 0) * (height < 0 || water > 0 || barren > 0.86)' burnt.tif | fact - '.layers[-1].max')" 0
    between "$(tburn -p ignition.mask=all -p fuel=3 -p damp=0 -p patchiness=0 island.tif | mean '(burn > 0) == (height >= 0 && water == 0)')" 0.9999 1
    same "$(tburn -q -p duration=none burnt.tif | sum)" "$(sum burnt.tif)"
    refuses 1 'the ground has burnt already' tburn -p ignition.mask=burn burnt.tif -o none.tif
    refuses 1 '1,1 does not burn: the ground is in the sea; the nearest fuel is at' tburn -i 1,1 island.tif -o none.tif
    [ ! -e none.tif ]
    refuses 1 'outside the map' tburn -i 900,1 island.tif -o none.tif
    grid wall.tif 30 30 'x + y == 30 ? -9999 : 10'
    same "$(even -i 2,2 -p duration=none wall.tif | fact - '[.layers[].voids]')" '[29,29,29]'
    same "$(even -i 2,2 -p duration=none wall.tif | mean '(burn > 0) == (column + row < 30)')" 1
    plain 60 10
    between "$(calc "$(even -i 30,30 -p fuel=3 -p damp=0.3 -p duration=100 plain.tif | mean 'burn > 0') / $(even -i 30,30 -p fuel=3 -p duration=100 plain.tif | mean 'burn > 0')")" 0.1 0.7
    refuses 1 'the ground is too damp' even -i 30,30 -p damp=1 plain.tif -o none.tif
}

@test "fuel comes from a layer, a file or cover, and a break holds until embers fly" {
    plain 120 10
    tcalc -q -e 'fuel = (column != 60) * 4; grass = column < 30; shrubs = (column > 90) * 0.9' plain.tif -o map.tif
    beyond() { mean '(burn > 0) * (column >= 60)'; }
    same "$(even -i 10,60 -p fuel=fuel -p midflame=5 map.tif | beyond)" 0
    between "$(even -i 10,60 -p fuel=fuel -p midflame=5 -p spotting=1 map.tif | beyond)" 0.3 0.5
    ascii_grid 6 1 'x == 3 ? 98 : 4' >classes.asc
    gdal_translate -q -ot Byte -a_nodata none classes.asc classes.png
    same "$(even -i 10,60 -p fuel=classes.png -p duration=none map.tif | mean 'burn > 0')" 0.5
    tburn -i 10,60 -p patchiness=0 -p spotting=0 -p duration=none map.tif -o cover.tif
    same "$(mean 'burn > 0' cover.tif)" 0.25
    between "$(mean grass cover.tif)" 0 0.02
}

@test "lines, masks, blasts and lightning start fires, and patchiness leaves islands" {
    plain 100 10
    lit() { even -p duration=0 "$@" | mean '(burn > 0) * 10000'; }
    near "$(lit -p ignition.line='10,10 50,10 50,30' plain.tif)" 61 0.01
    near "$(lit -p blast=50,50 -p blast.radius=200 plain.tif)" 1257 15
    near "$(lit -p lightning=12 plain.tif)" 12 0.01
    near "$(lit -i 1,1 -i 5,5@10 plain.tif)" 1 0.01
    between "$(even -p duration=none -p patchiness=1 plain.tif | mean 'burn > 0')" 0.5 0.95
    near "$(tcalc -q -e 'west = column < 50' plain.tif | even -i 5,5 -m west -p duration=none | mean 'burn > 0')" 0.5 1e-6
}

@test "an ignition that cannot burn says why, and a green patch gives way to one" {
    plain 60 30
    even -p patchiness=1 -p duration=none -p ignition.line='0,0 59,59' plain.tif -o patchy.tif
    gdal_values patchy.tif 2 | awk '$1 == 0 && n++ % 150 == 0 { print (NR - 1) % 60 "," int((NR - 1) / 60) }' >spared
    between "$(wc -l <spared)" 3 20
    while read -r point; do
        between "$(even -p patchiness=1 -p duration=none -i "$point" plain.tif | mean 'burn > 0')" 0.003 1
        even -p patchiness=1 -p duration=1 -p ignition.line="$point $point" plain.tif -o line.tif
        even -p patchiness=1 -p duration=1 -p blast="$point" -p blast.radius=1 plain.tif -o blast.tif
    done <spared
    tcalc -q -e 'water = column < 9; east = column > 30; fuel = row > 9; none = 0' plain.tif -o map.tif
    refuses 1 'under water; the nearest fuel is at 9,20' even -i 5,20 map.tif
    refuses 1 'along 1,1 5,5 does not burn: the ground is under water' even -p ignition.line='1,1 5,5' map.tif
    refuses 1 'outside the mask' even -i 20,20 -m east map.tif
    refuses 1 'has no fuel.*the nearest fuel is at 20,10' even -i 20,5 -p fuel=fuel map.tif
    refuses 1 'blast does not burn: the fuel is too damp, at a dead fuel moisture of 0.2 ' even -p blast=30,30 -p moisture=0.2 map.tif
    refuses 1 'below 0.5 everywhere' even -p ignition.mask=none map.tif
}

@test "wind turns, rain and snow put the fire out, and the ground dries again" {
    plain 301 10
    printf 'time,midflame,wind_from\n0,2.2352,270\n30,,0\n' >turn.csv
    even -i 50,50 -p weather=turn.csv -p duration=70 plain.tif -o turn.tif
    near "$(pixel turn.tif 130 50 3)" 29.4 0.3
    near "$(pixel turn.tif 120 150 3)" 60 5
    printf '\357\273\277Time;Midflame (mph);Wind direction;Note\r\n23:45;5,0;W;"a;b"\r\n\r\n00:15;;N\r\n' >saved.csv
    same "$(even -q -i 50,50 -p weather=saved.csv -p duration=70 plain.tif | sum)" "$(sum turn.tif)"
    last() { even -q -p fuel=3 -p duration=1000 -p weather=wet.csv "$@" plain.tif | tcalc -q -e 't = (burn > 0) * arrival' | fact - '.layers[-1].max'; }
    for fall in rain snow; do
        printf 'minutes,%s\n60,6\n120,0\n' $fall >wet.csv
        between "$(last -i 150,150)" 61 90
        refuses 1 '@150 does not burn: the fuel is too damp' even -p fuel=3 -p weather=wet.csv -i 150,150@150 plain.tif
    done
    refuses 1 'too damp' even -p fuel=3 -p duration=1000 -p weather=wet.csv -i 150,150@700 plain.tif
    sed -i s/snow/rain/ wet.csv
    between "$(last -i 150,150@700)" 990 1000
    printf 'time,wind\n0,3\n10,fast\n' >bad.csv
    refuses 1 "bad.csv:3: wind: 'fast'" tburn -p weather=bad.csv plain.tif -o out.tif
    printf 'time,wind\n20,3\n10,4\n' >bad.csv
    refuses 1 'bad.csv:3: its time lies before' tburn -p weather=bad.csv plain.tif -o out.tif
}

@test "grass lights trees, a crown fire stops at a gap, and trees end in every state" {
    plain 100 4
    tcalc -q -e 'fuel = (column < 15) * 3; wood = column < 55 || column > 68' plain.tif |
        tscatter -m wood -p mode=pine -p undergrowth=0 -p clumping=0 -o wood.tif
    crown=(tburn -p fuel=fuel -p patchiness=0 -p spotting=0 -p 'ignition.line=0,0 0,99' wood.tif)
    "${crown[@]}" -p wind=18 | rows >storm.csv
    between "$(awk -F, '$2 != "log" && $4 > 100 && $4 < 220 { n++; burnt += $18 > 0 } END { print burnt / n }' storm.csv)" 0.9 1
    every '$4 > 260' '$10 == "intact"' <storm.csv
    between "$(grep -c ',snag,' storm.csv)" 500 1e5
    between "$(grep -c '^[0-9]*,log,.*,burnt,' storm.csv)" 50 "$(grep -c ',stump,' storm.csv)"
    # Larger trees burn for longer.
    between "$(awk -F, '$10 == "snag" { big = $9 > 2.8; sum[big] += $18; n[big]++ } END { print sum[1] / n[1] / (sum[0] / n[0]) }' storm.csv)" 1.1 2
    "${crown[@]}" -p wind=1 | rows >calm.csv
    every '$4 > 130' '$18 == 0' <calm.csv
    between "$(grep -c ',scorched,' calm.csv)" 20 1e5
    "${crown[@]}" -p wind=18 -p time=4 -o early.tif
    between "$(rows early.tif | awk -F, '$10 == "burning" && $17 <= 4 && $17 + $18 > 4' | wc -l)" 20 1e5
    rows early.tif | every 1 '$17 <= 4'
}

@test "buildings burn by their material, trees light the ground, and an explosion lights all around" {
    plain 60 4
    printf 'kind,material,x,y\nbuilding,wood,20,-20\nbuilding,stone,20,-80\nbuilding,explosive,20,-200\ntree,,55,-200\ntree,,200,-200\n' >town.csv
    tcalc -q -p in.instances=town.csv -e 'fuel = (column < 7 || column == 13) * 3' plain.tif -o town.tif
    states() { even -i 1,1 -p fuel=fuel -p duration=none "$@" town.tif | tee burnt.tif | rows | awk -F, '$2 != "log" { print ($18 > 0) }' | xargs; }
    same "$(states -p flammability=wood=1 -p explosion.radius=30)" '1 0 1 1 0'
    differ "$(pixel burnt.tif 13 2 3)" 0
    same "$(states -p flammability=wood=0 -p explosion.radius=0)" '0 0 1 0 0'
    same "$(pixel burnt.tif 13 2 3)" 0
}

@test "a fire on a town's paving takes the nearest building or garden, and one on other bare ground is refused" {
    plain 100 4
    printf 'kind,material,x,y\nbuilding,stone,40,-40\nbuilding,wood,80,-40\nbuilding,wood,40,-120\n' >town.csv
    tcalc -q -p in.instances=town.csv -e 'streets = column > 3; water = row == 3; fuel = column == 50 && row == 10' plain.tif -o town.tif
    in_town() { even -p fuel=fuel -p duration=none "$@" town.tif; }
    caught() { in_town "$@" | rows | awk -F, '$18 > 0 { print $4 + 0, $17 + 0 }' | xargs; }
    same "$(caught -i 10,10)" '80 0'
    same "$(caught -i 10,25@7)" '40 7'
    same "$(caught -p ignition.line='12,8 14,8')" '80 0'
    same "$(caught -p blast=14,8 -p blast.radius=1)" '80 0'
    in_town -i 45,10 -o garden.tif
    differ "$(pixel garden.tif 50 10 5)" 0
    refuses 1 'it is paved, and nothing near it can burn; the nearest fuel is at 50,10' in_town -i 90,90
    refuses 1 'under water' in_town -i 20,3
    refuses 1 'it is bare' in_town -i 2,30
    tscatter -q -t buildings -n 150 -p centre=50%,50% plain.tif -o city.tif
    between "$(tburn -i 50%,50% city.tif | rows | awk -F, '$18 > 0' | wc -l)" 1 150
    tburn -q -i 50%,50% -p runs=2 city.tif -o odds.tif
}

@test "perimeters are valid polygons of the burnt area" {
    plain 150 10
    even -i 30,75 -i 120,20 -p midflame=1.5 -p patchiness=0.9 -p duration=120 -p perimeters.interval=30 -p out.perimeters=fire.geojson plain.tif -o fire.tif
    same "$(jq -c '[.features[].properties.time]' fire.geojson)" '[30,60,90,120]'
    between "$(jq '[.features[-1].geometry.coordinates[] | length] | max' fire.geojson)" 2 1e4
    ogr2ogr -f CSV facts.csv fire.geojson -dialect sqlite -sql 'select ST_IsValid(geometry), ST_Area(geometry) / area, area from fire'
    same "$(tr -d '"' <facts.csv | awk -F, '$1 == 1 && $2 > 0.97 && $2 < 1.03' | wc -l)" 4
    near "$(jq '.features[1].properties.area' fire.geojson)" "$(mean '(arrival <= 60) * 1500 ^ 2' fire.tif)" 1
}

@test "a scar is drawn dark, goes to engines, survives resampling and erodes faster" {
    tgen -t hills -n 127 -p extent=1270 -p relief=100 -o hills.tif
    tburn -p fuel=3 -p patchiness=0 -p duration=none hills.tif -o burnt.tif
    light() { trender -t map -n 32 "$1" | convert - -format '%[fx:mean.g]' info:; }
    between "$(calc "$(light burnt.tif) / $(light hills.tif)")" 0.1 0.7
    tconv -q -t unreal burnt.tif -o unreal
    between "$(convert unreal/weight_burnt.png -format '%[fx:mean]' info:)" 0.9 1
    for type in valleys droplet; do
        between "$(calc "$(terode -t $type burnt.tif | mean wear) / $(terode -t $type hills.tif | mean wear)")" 1.1 3
    done
    tburn -p fuel=3 -p duration=20 hills.tif | tclip -n 300 -o young.tif
    between "$(mean 'arrival <= 20.01' young.tif)" 0.001 0.9
    same "$(mean 'arrival > 20.01 && arrival < 31.9' young.tif)" 0
}
