#!/usr/bin/env bats
# Plants, rocks and towns, and their ways in and out. CSV fields: 2 kind, 3 species, 4-6 x y z, 7 yaw, 8 height, 9 radius.
# shellcheck disable=SC2016 # $N in single quotes is a field for awk
load helper

rows() {
    tconv -q -f csv "$@" | tail -n +2
}

# off_ground FILE: the greatest gap between an instance's foot and the ground, as GDAL reads it, between its cells.
off_ground() {
    rows "$1" | awk -F, -v w="$(fact "$1" .width)" -v h="$(fact "$1" .height)" -v cell="$(fact "$1" '.cell[0]')" '
        function within(v, n) { return v < 0 ? 0 : v > n - 1.000001 ? n - 1.000001 : v }
        NR == FNR { z[NR - 1] = $1; next }
        { x = within($4 / cell - 0.5, w); y = within(-$5 / cell - 0.5, h); i = int(y) * w + int(x); x -= int(x); y -= int(y)
          d = ($6 - $13 - (z[i] * (1 - x) + z[i + 1] * x) * (1 - y) - (z[i + w] * (1 - x) + z[i + w + 1] * x) * y) ^ 2; if (d > most) most = d; count++ }
        END { print (count > 20 ? sqrt(most) : "too few") }' <(gdal_values "$1") -
}

setup_file() {
    tgen -s 7 -n 256 -p extent=3000 -p relief=700 | terode | terode -t water -o "$BATS_FILE_TMPDIR/island.tif"
}

island() {
    cp "$BATS_FILE_TMPDIR/island.tif" .
}

@test "mixed forest is in zones, and never in water or on cliffs" {
    island
    tscatter island.tif -o forest.tif
    mean() { rows forest.tif | awk -F, -v name="$1" '$3 == name { sum += $6; n++ } END { print sum / n }'; }
    between "$(mean oak)" 40 200
    between "$(mean pine)" 120 300
    between "$(mean spruce)" 250 450
    between "$(rows forest.tif | grep -c shrub)" 100 1e6
    between "$(off_ground forest.tif)" 0 0.05
    tconv -l water,slope -p out.depth=32 forest.tif -o facts.tif
    rows forest.tif | awk -F, '{ print $4, $5 }' | gdallocationinfo -valonly -geoloc facts.tif | paste -d , - - - >sites
    every 1 '$1 > 0 && $2 <= 0 && $3 <= 55' <sites
    between "$(fact forest.tif '.layers[] | select(.name == "trees") | .mean')" 0.03 0.4
    same "$(tscatter -p mode=pine -p undergrowth=0 island.tif | rows | cut -d, -f14 | sort -u)" conifer
    same "$(tscatter -p mode=deciduous -p undergrowth=0 island.tif | rows | cut -d, -f14 | sort -u)" broadleaf
    same "$(tscatter -p mode=none island.tif | fact - .instances)" 0
    tscatter -p species=palm island.tif -o forest.tif
    between "$(mean palm)" 0.1 20
}

@test "a density and a count are met, and plants keep their spacing" {
    grid flat.tif 100 100 100
    near "$(tscatter -p density=150 -p clumping=0 flat.tif | fact - .instances)" 15000 150
    near "$(tscatter -t grass -p density=150 -p clump_size=30 flat.tif | fact - .instances)" 15000 750
    island
    for count in 1 777 150000; do
        same "$(tscatter -n $count island.tif | fact - .instances)" $count
    done
    refuses 1 'only [0-9]+ of the 90000 plants find room' tscatter -n 90000 -p spacing=20 flat.tif -o out.tif
    between "$(tscatter -t flowers -p density=1e4 -p spacing=25 flat.tif | rows | awk -F, '{ x[NR] = $4; y[NR] = $5; for (i = 1; i < NR; i++)
        if ((d = (x[i] - $4) ^ 2 + (y[i] - $5) ^ 2) < least || !least) least = d } END { print sqrt(least) }')" 25 25.5
}

@test "rules, masks, cover layers and a recipe's species decide what grows where" {
    grid flat.tif 60 60 '100 + x / 2'
    tcalc -e 'east = x > 300' flat.tif -o map.tif
    westmost() { rows | cut -d, -f4 | sort -g | head -1; }
    between "$(tscatter -m east map.tif | westmost)" 300 305
    between "$(tscatter -t flowers -p rule='east>0.5 curvature<1' map.tif | westmost)" 300 330
    tcalc -e 'trees = (x > 400) * 0.5' map.tif -o cover.tif
    between "$(tscatter -p undergrowth=0 cover.tif | westmost)" 400 405
    same_bytes <(tscatter cover.tif | tconv -q -l trees -f r32) <(tconv -l trees -f r32 cover.tif)
    printf '[tscatter]\nmode = none\nspecies = baobab height=30 radius=9 colour=#556b2f height>120\n' >own.ini
    same "$(tscatter -c own.ini map.tif | rows | awk -F, '{ print $3, ($6 >= 120), ($8 > 15) }' | sort -u)" 'baobab 1 1'
    near "$(tscatter -c own.ini -p clumping=0 map.tif | rows | awk -F, '{ sum += $8 } END { print sum / NR }')" 30 2
    refuses 1 "no layer 'wet'" tscatter -p rule='wet>1' map.tif -o out.tif
    refuses 2 "no key 'hight'" tscatter -p species='oak hight=3' map.tif -o out.tif
}

@test "a line that describes a plant defines it, unless it is built in for the terrain's chosen climate" {
    grid flat.tif 30 30 100
    only() { tscatter -p mode=none -p species="$1" "${@:2}" flat.tif | rows; }
    for name in beech fir olive heather sedge; do
        same "$(only "$name height=30" | cut -d, -f2,4-9)" "$(only 'yew height=30' | cut -d, -f2,4-9)"
    done
    same "$(only 'fir height=30' | cut -d, -f14 | sort -u)" conifer
    same "$(only 'lavender kind=tree radius=2' | cut -d, -f14 | sort -u)" broadleaf
    # Olives keep their 40 to the hectare, and oaks their wide crowns.
    near "$(tcalc -p climate=mediterranean -e 'moisture = 0.22' flat.tif |
        tscatter -p mode=none -p clumping=0 -p species='olive height=8' | fact - .instances)" 360 25
    near "$(only 'oak height=30' -p clumping=0 | awk -F, '{ sum += $9 } END { print sum / NR }')" 5.2 0.5
}

@test "windows, tiles and the farm hold exactly the whole map's plants" {
    island
    for type in trees grass; do
        tscatter -t $type island.tif -o whole.tif
        for window in 0,0,100,131 77,59,103,90; do
            same "$(tscatter -t $type -w $window island.tif | sum)" "$(sum -w $window whole.tif)"
        done
        same "$(tscatter -t $type -j 7 island.tif | sum)" "$(sum whole.tif)"
    done
    tclip -T 100 -p overlap=1 whole.tif -o 't_x%x_y%y.tif'
    same "$(tclip -J t_*.tif | sum)" "$(sum whole.tif)"
    printf '[tscatter]\n[terode]\ntype = talus\nrepose = 25\nreach = 60\nout.instances = all.csv\n' >forest.ini
    tfarm -c forest.ini -T 90 -d out island.tif
    mv all.csv farmed.csv
    same "$(sum out)" "$(tscatter island.tif | terode -c forest.ini | sum)"
    cmp all.csv farmed.csv
}

@test "instances settle when the ground moves" {
    island
    tscatter -n 3000 island.tif -o forest.tif
    for command in 'terode' 'tcalc -e height+=30*noise(200)' 'tclip -n 100' 'tclip -M 2x1'; do
        read -ra command <<<"$command"
        "${command[@]}" -q forest.tif -o moved.tif
        between "$(off_ground moved.tif)" 0 0.1
    done
    between "$(fact moved.tif .instances)" 5990 6000
}

@test "brushes add, remove and fell trees" {
    grid slope.tif 60 60 '100 - x'
    tscatter -p mode=none -p brush='add 50%,50% radius=100' slope.tif -o grove.tif
    rows grove.tif | every 1 '($4 - 300) ^ 2 + ($5 - 300) ^ 2 <= 10000'
    trees=$(fact grove.tif .instances)
    between "$trees" 100 800
    same "$(tscatter -p mode=none -p brush='remove 50%,50% radius=200' grove.tif | fact - '[.instances, .layers[1].max < 0.001]')" '[0,true]'
    tscatter -p mode=none -p brush='fell 50%,50% radius=200 height=1.5 angle=20' grove.tif -o felled.tif
    same "$(rows felled.tif | awk -F, '$2 == "stump" && $8 == 1.5 && $12 == 20 && $10 == "felled"' | wc -l)" "$trees"
    # The ground falls 1 in 10 to the east, and so do the logs.
    same "$(rows felled.tif | awk -F, '$2 == "log" && $7 == 90 && $12 > 95.5 && $12 < 95.9' | wc -l)" "$trees"
}

@test "boulders break from a cliff, come to rest below it, and leave their paths" {
    grid cliff.tif 60 30 'x < 10 ? 110 : x < 15 ? 110 - 20 * (x - 10) : 10'
    says '300 spheres, 0 still moving' tscatter -v -t rocks -n 300 -p out.paths=paths.csv cliff.tif -o rocks.tif
    between "$(rows rocks.tif | awk -F, '$4 > 150 && $6 >= 10 && $6 < 15' | wc -l)" 290 300
    between "$(awk -F, '$2 == "0" && $3 > 100 && $3 < 160' paths.csv | wc -l)" 300 300
    same "$(tail -300 paths.csv | cut -d, -f1 | sort | cksum)" "$(rows rocks.tif | cut -d, -f1 | sort | cksum)"
    between "$(tscatter -t rocks -n 300 -p shatter=5 cliff.tif | rows | grep -c broken)" 4 1200
    between "$(tscatter -t rocks -n 50 -p blast=45,15 -p blast.radius=20 cliff.tif | rows | awk -F, '($4 - 455) ^ 2 + ($5 - 145) ^ 2 > 400' | wc -l)" 25 50
}

@test "a city has no overlaps, rises toward its centre, and keeps trees out whichever came first" {
    tgen -t hills -n 400 -p relief=60 -p extent=1600 -o land.tif
    town=(tscatter -t buildings -n 1500 -p direction=0 -p centre='50%,50%')
    "${town[@]}" land.tif | tscatter -o first.tif
    tscatter land.tif | "${town[@]}" -o second.tif
    for file in first.tif second.tif; do
        rows $file >all
        same "$(grep -c building all)" 1500
        same "$({ grep building all && grep -v building all; } | awk -F, '
            function apart(a, b) { return a > b ? a - b : b - a }
            { turned = $7 % 180 == 90; u = turned ? $11 : $9; v = turned ? $9 : $11
              if ($2 != "building") u = v = 0
              count = split(strips[int($4 / 50)], near, " ")
              for (k = 1; k <= count; k++) hits += apart(x[i = near[k]], $4) < across[i] + u && apart(y[i], $5) < along[i] + v
              if ($2 != "building") next
              x[NR] = $4; y[NR] = $5; across[NR] = u; along[NR] = v
              for (k = -1; k <= 1; k++) strips[int($4 / 50) + k] = strips[int($4 / 50) + k] " " NR }
            END { print hits }')" 0
        between "$(off_ground $file)" 0 0.05
    done
    same "$(rows first.tif | grep building | cut -d, -f3 | sort -u | xargs)" 'box ellipse house l_block l_house round round_house tower'
    between "$(rows first.tif | awk -F, '$2 == "building" { near = ($4 - 800) ^ 2 + ($5 + 800) ^ 2 < 22500; sum[near] += $8; n[near]++ }
        END { print sum[1] / n[1] / (sum[0] / n[0]) }')" 2 10
    pads() { rows first.tif | awk -F, '$2 == "building" { print $4, $5 }' | gdallocationinfo -valonly -geoloc -b 2 "$1" | awk '{ s += $1 } END { print s / NR }'; }
    for file in land first; do tconv -q -l slope -p out.depth=32 $file.tif -o $file-slope.tif; done
    between "$(pads first-slope.tif)" 0 "$(calc "$(pads land-slope.tif) / 3")"
    refuses 1 'only [0-9]+ of the 40000 buildings' tscatter -t buildings -n 40000 land.tif -o out.tif
}

@test "CSV comes back in, however it was saved, with errors by line" {
    island
    tscatter -n 200 island.tif | tscatter -t rocks -n 20 -o placed.csv
    cmp <(tconv -p in.instances=placed.csv -f csv island.tif | cut -d, -f2-5,7-) <(cut -d, -f2-5,7- placed.csv)
    printf 'species,x,y,height\npine,1500.5,-1400,20\n"oak",1600,-1300.25,\n' >clean.csv
    printf '\357\273\277sep=;\r\nSpecies;X;Y;Height;Note\r\n\r\nPine;1500,5;-1400;20;"a;""b"""\r\nOAK;1600;-1300,25\r\n' >excel.csv
    tr , '\t' <clean.csv | iconv -t UTF-16 >tabs.txt
    for file in excel.csv tabs.txt; do
        same "$(sum -p in.instances=$file island.tif)" "$(sum -p in.instances=clean.csv island.tif)"
    done
    same "$(rows -p in.instances=clean.csv island.tif | cut -d, -f3,8 | xargs)" 'oak,18.000 pine,20.000'
    echo 'oak,12,north' >>clean.csv
    refuses 1 "clean.csv:4: y: 'north' is not a number" tinfo -p in.instances=clean.csv island.tif
    printf 'x,y\n1,5,2,5\n' >commas.csv
    refuses 1 'commas.csv:2: it has 4 fields' tinfo -p in.instances=commas.csv island.tif
}

@test "PLY, USD and glTF hold the instances where the CSV has them" {
    island
    tscatter -n 40 island.tif | tscatter -t buildings -n 30 | tscatter -t rocks -n 9 -o scene.tif
    IFS=, read -r _ _ _ x y z _ < <(rows scene.tif)
    for format in ply usda glb; do tconv -p out.instances=scene.$format scene.tif -f tif -o /dev/null; done
    count=$(fact scene.tif .instances)
    grep -qa "element vertex $count" scene.ply
    read -r east north up < <(tail -c $((count * 60)) scene.ply | od -An -tf4 -N12)
    near "$(calc "($east - ($x)) ^ 2 + ($north - ($y)) ^ 2 + ($up - ($z)) ^ 2")" 0 1e-5
    IFS=, read -r east north up < <(sed -n 's/^ *point3f.. positions = .(\([^)]*\)).*/\1/p' scene.usda)
    near "$(calc "($east - ($x)) ^ 2 + ($north - ($y)) ^ 2 + ($up - ($z)) ^ 2")" 0 1e-5
    # Assimp counts each material of a model as a mesh.
    read -r models parts < <(head -c $((20 + $(od -An -tu4 -j12 -N4 scene.glb))) scene.glb | tail -c +21 |
        jq -r '[(.meshes | length), ([.meshes[].primitives[]] | length)] | @tsv')
    between "$models" 3 256
    between "$(assimp info scene.glb | sed -n 's/^Meshes: *\([0-9]*\)$/\1/p')" "$models" "$parts"
    [ -d "$ROOT/build/node/node_modules/gltf-validator" ] || skip 'gltf-validator is not installed; run scripts/setup gltf'
    tconv -q scene.tif -o ground.glb
    for file in scene.glb ground.glb; do
        same "$(NODE_PATH=$ROOT/build/node/node_modules node -e 'require("gltf-validator").validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[1])))
            .then(report => console.log(report.issues.numErrors + report.issues.numWarnings + ""))' $file)" 0
    done
}

@test "in an engine's folder, instances stand on the exported heights" {
    grid plane.tif 70 70 '20 + 1.5 * x + 0.25 * y'
    tscatter -n 300 -m slope plane.tif -o forest.tif
    # Standard input has metres east and south of the first vertex, and up.
    on_plane() {
        between "$(awk -v half="$(jq '.cell[0] / 2 - 5' "$1/import.json")" -v most="$(jq '.cell[0] * (.width - 1)' "$1/import.json")" '
            $1 > 0 && $2 > 0 && $1 < most - 0.01 && $2 < most - 0.01 { d = ($3 - 20 - 0.15 * ($1 + half) - 0.025 * ($2 + half)) ^ 2; if (d > worst) worst = d; n++ }
            END { print (n > 250 ? sqrt(worst) : "too few") }')" 0 0.01
    }
    for engine in unreal unity hterrain blender; do tconv -q -t $engine forest.tif -o $engine; done
    awk -F, 'NR > 1 { print $4 / 100, $5 / 100, $6 / 100 }' unreal/instances.csv | on_plane unreal
    read -r across up down low < <(jq -r '[.dialog.size[], .dialog.position[1]] | @tsv' unity/import.json)
    awk -F, "NR > 1 { print \$6 * $across, (1 - \$8) * $down, $low + \$7 * $up }" unity/instances.csv | on_plane unity
    awk -F, 'NR > 1 { print $4, $6, $5 }' hterrain/instances.csv | on_plane hterrain
    same "$(jq -r .instances blender/import.json)" "$(cd blender && ls instances.*)"
}

@test "trender shows every kind" {
    grid flat.tif 20 20 10
    trender -n 160x90 -p camera=100m,98m -p target=100m,110m -p shadows=no flat.tif -o bare.png
    for kind in tree shrub grass flower rock building stump log; do
        printf 'kind,x,y,height,radius,yaw\n%s,100,110,3,1,90\n' $kind >one.csv
        trender -n 160x90 -p camera=100m,98m -p target=100m,110m -p shadows=no -p in.instances=one.csv flat.tif -o $kind.png
    done
    same "$(cksum ./*.png | cut -d ' ' -f 1 | sort -u | wc -l)" 9
}

@test "far too many plants are refused at once, with their number" {
    tgen -t hills -n 100 -p extent=90000 -p relief=100 -o wide.tif
    needs_plain_memory
    refuses 1 'about [0-9]+ million plants .* -n or density' sh -c 'ulimit -v 2000000; tscatter -j 2 wide.tif -o out.tif'
}

@test "trees end at the tree line, and the other plants by the snow line" {
    tgen -t hills -n 128 -p extent=2000 -p treeline=340 -p snowline=430 | tcalc -q -e 'height=900*(1-v)' -o ramp.tif
    highest() {
        tscatter -q -f csv "${@:2}" ramp.tif | awk -F, -v kind="$1" '$2 == kind && $6 > top { top = $6 } END { print top }'
    }
    between "$(highest tree)" 320 340
    between "$(highest tree -p mode=pine -n 5000)" 310 340
    between "$(highest shrub)" 340 400
    between "$(highest flower -t flowers)" 380 430
    between "$(highest grass -t grass -p density=50)" 400 430
}

@test "the pictures of leaves and needles keep their cover and their colour in every mipmap" {
    printf '%s\n' form,x,y broadleaf,20,20 conifer,30,20 >two.csv
    grid flat.tif 6 6 100
    tconv -q -p in.instances=two.csv -p out.parts=instances flat.tif -o two.obj
    "$PYTHON" - two_model_leaves_*.png two_model_needles_*.png <<'END'
import sys
import numpy as np
from osgeo import gdal
for path in sys.argv[1:]:
    full = gdal.Open(path).ReadAsArray().transpose(1, 2, 0).astype(float)
    shown = full[full[..., 3] > 127.5]
    for side in [128, 32, 8, 4, 2, 1]:
        level = full.reshape(side, 256 // side, side, 256 // side, 4).mean((1, 3))
        kept = level[level[..., 3] > 127.5]
        assert len(kept) / side**2 > 0.85 * len(shown) / 256**2, (path, side)
        assert np.abs(kept.mean(0) - shown.mean(0))[:3].max() < 4, (path, side)
END
}
