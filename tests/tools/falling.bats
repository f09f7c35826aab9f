#!/usr/bin/env bats
# Trees that topple, tanks that burst and boulders that roll, measured in maps of height.
load helper

# things ROW...: level ground at 10 m, from 0,0 to 200,200 on the map, with these instances.
things() {
    grid flat.tif 20 20 10
    printf '%s\n' kind,form,x,y,height,radius,material "$@" >things.csv
    tconv -p in.instances=things.csv flat.tif -o scene.tif
}

# above FILE OPTION...: x, y and the height above 10 m of every square metre at which something stands.
above() {
    trender -t map -n 200 -p pass=depth -p wind=0 "$@" -o depth.tif
    gdal_translate -q -of XYZ depth.tif /vsistdout/ | awk '$3 > 10.05 { print $1, $2, $3 - 10 }'
}

# most COLUMN: the greatest number in it.
most() {
    awk -v column="$1" 'NR == 1 || $column > most { most = $column } END { print most }'
}

@test "a felled tree stands, falls with its crown, sheds its leaves and lies on its log" {
    things tree,conifer,100,100,20,3,
    tscatter -p mode=none -p brush='fell 100m,100m radius=5 toward=90 height=1' scene.tif -o felled.tif
    above felled.tif -p felling=10 -p clock=9 >standing
    above felled.tif -p felling=10 -p clock=15.5 >landed
    above felled.tif >lying
    near "$(most 3 <standing)" 20 2
    near "$(most 1 <landed)" 120 1.5
    between "$(most 3 <landed)" 1 7
    between "$(wc -l <landed)" "$(calc "1.3 * $(wc -l <lying)")" 1000
    same "$(above felled.tif -p felling=10 -p clock=30)" "$(cat lying)"
}

@test "standing trees turn a falling one aside, or hold it up" {
    things tree,conifer,50,50,20,3, tree,conifer,50.2,63,18,3, \
        tree,conifer,50,150,20,3, tree,broadleaf,{49,51},155,26,5,
    tscatter -p mode=none -p brush='fell 50m,50m radius=2 toward=0' -p brush='fell 50m,150m radius=2 toward=0' \
        scene.tif -o felled.tif
    tconv felled.tif -f csv | grep ,log, >logs
    between "$(awk -F, '$5 < 100 && $12 == 90 { print $7 }' logs)" 345 358
    between "$(awk -F, '$5 > 100 { print $12 }' logs)" 5 45
}

@test "the trees that stand turn aside those that burn through" {
    things tree,conifer,{91,94,97,100,103,106,109},{91,94,97,100,103,106,109},8,3,
    tburn -q -p blast=100m,100m -p blast.radius=30 -p duration=9 scene.tif | tconv -f csv >after
    # On level ground all start toward the north.
    same "$(awk -F, '$2 == "stump" { print $7 }' after | sort -u)" 0.00
    between "$(awk -F, '$2 == "log" && $7 != 0' after | wc -l)" 1 48
}

@test "a boulder shades the ground at its foot, and none far off" {
    things rock,boulder,100,100,1,1,
    local view=(trender -n 100x100 -p 'camera=100m,99.9m,20' -p 'target=100m,100m,10' -p fov=53 -p blades=no -p shadows=no
        -p quality=draft -p surround=mirror scene.tif)
    "${view[@]}" -o with.png
    "${view[@]}" -p instances=no -o without.png
    ratio() { convert with.png without.png -crop "$1" -format '%[fx:mean] ' info: | awk '{ print $1 / $2 }'; }
    between "$(ratio 2x8+62+46)" 0.6 0.95
    near "$(ratio 20x100+80+0)" 1 0.001
}

@test "a tank bursts when tburn lit it, and its shards come down around its foot" {
    things building,cylinder,100,100,8,4,explosive
    tburn -q -i 100m,100m -p duration=1 scene.tif -o burnt.tif
    caught=$(tconv burnt.tif -f csv | awk -F, '$2 == "building" { print $(NF - 1) }')
    above burnt.tif -p time="$(calc "$caught - 0.002")" >whole
    above burnt.tif -p time="$(calc "$caught + 1.5 / 60")" >flying
    above burnt.tif -p time="$(calc "$caught + 0.4")" >resting
    near "$(most 3 <whole)" 8 1.5
    between "$(most 1 <whole)" 102 106
    between "$(most 3 <flying)" 15 40
    between "$(most 3 <resting)" 1 4
    between "$(most 1 <resting)" 120 180
    # This rain put the fire out while they flew.
    same "$(above burnt.tif -p time="$(calc "$caught + 0.4")" -p weather.rain=9.5)" "$(cat resting)"
}

@test "rolling boulders end just as their instances lie, in unequal shapes along the slope" {
    grid cliff.tif 20 20 'x < 3 ? 50 : x < 6 ? 50 - 12 * (x - 3) : 15.2 - 0.2 * x'
    tscatter -t rocks -n 12 -p radius=1,2 -p out.paths=paths.csv cliff.tif -o rocks.tif
    trender -t map -n 200 -p pass=depth rocks.tif -o lying.tif
    trender -t map -n 200 -p pass=depth -p in.paths=paths.csv -p clock=200 rocks.tif -o played.tif
    same "$(tinfo -k <played.tif)" "$(tinfo -k <lying.tif)"
    tconv rocks.tif -f csv | grep ,rock, >rocks
    between "$(awk -F, '$8 < 1.5 * $9 && $11 != $9' rocks | wc -l)" 12 12
    grid slope.tif 20 20 '100 - 4 * x'
    tscatter -q -t rocks -n 40 -p rolling=5 slope.tif | tconv -f csv | grep ,rock, >rested
    near "$(awk -F, '$4 > 20 && $4 < 180 { sum += $12; n++ } END { print sum / n }' rested)" 21.8 3
}
