#!/usr/bin/env bats
# How trees, materials and the ground burn, in tburn and in pictures. CSV fields: 10 state, 17 caught, 18 burned.
load helper

# place ROW...: level ground of 80 m at a height of 10 m, with these instances.
place() {
    tgen -t fbm -n 16 -p relief=0 -p cell=5 -p sea=none | tcalc -q -e 'height = 10' -p out.depth=32 -o flat.tif
    printf '%s\n' kind,form,material,x,y,height,radius,length,state,caught,burned "$@" >things.csv
    tconv -p in.instances=things.csv flat.tif -o scene.tif
}

look() {
    trender -n 120x120 -p camera=40m,-70m,16 -p target=40m,-40m,16 -p fov=30 -p blades=no -p shadows=no -p wind=0 \
        -p clouds=0 -p fire.smoke=0 "$@"
}

# cover WHERE OPTION...: how many pixels in a part of the picture above the horizon show an instance.
cover() {
    look -p pass=depth "${@:2}" | tcalc -q -e "shown = height < 45 && row < 88 && $1" |
        fact - '(.layers[1].mean // 0) * (.width * .height - .layers[1].voids)'
}

# glow OPTION...: the mean of red by night.
glow() {
    look -p hour=24 "$@" | convert - -format '%[fx:255*mean.r]' info:
}

@test "rain and snow end a burning tree when 0.1 mm has fallen" {
    place tree,conifer,,40,-40,12,4,4,,,
    burn() { tburn -q -p fuel=3 -p blast=40m,-40m -p blast.radius=10 -p duration=10 "$@" | tconv -f csv | sed -n 2p | cut -d, -f 10,18; }
    IFS=, read -r state minutes < <(burn scene.tif)
    near "$minutes" 3 0.001
    for fall in rain snow; do
        printf 'time,%s\n0,0\n0.25,12\n' $fall >wet.csv
        IFS=, read -r state minutes < <(burn -p weather=wet.csv scene.tif)
        same "$state" scorched
        near "$minutes" 0.75 0.001
    done
    tcalc -q -e 'snowpack = abs(column - 7.5) < 1 && abs(row - 7.5) < 1' scene.tif -o snowy.tif
    IFS=, read -r state minutes < <(burn snowy.tif)
    same "$state" scorched
    near "$minutes" 0.3 0.001
}

@test "a tree burns from the side of the neighbour that lit it, and a skeleton stays" {
    for x in 31 49; do
        place tree,broadleaf,,40,-40,12,5,5,snag,5,3 tree,snag,,$x,-33,6,3,3,snag,4,3
        west=$(calc "$(cover 'column < 55' -p time=5.6 scene.tif) / $(cover 'column < 55' -p time=0 scene.tif)")
        east=$(calc "$(cover 'column > 65' -p time=5.6 scene.tif) / $(cover 'column > 65' -p time=0 scene.tif)")
        between "$(calc "($x < 40 ? $west / $east : $east / $west)")" 0.05 0.85
    done
    between "$(calc "$(cover 1 scene.tif) / $(cover 1 -p time=0 scene.tif)")" 0.03 0.5
}

@test "a tree that was put out stays partly burnt" {
    place tree,broadleaf,,40,-40,12,5,5,scorched,5,0.5
    between "$(calc "$(cover 1 scene.tif) / $(cover 1 -p time=0 scene.tif)")" 0.4 0.95
    between "$(calc "$(glow -p time=5.45 scene.tif) / $(glow -p time=7 scene.tif)")" 2 1000
    between "$(calc "$(glow -p time=5.45 scene.tif) / $(glow -p time=5.45 -p weather.rain=30 scene.tif)")" 2 1000
}

@test "the fire's time runs with the clock" {
    place tree,broadleaf,,40,-40,12,5,5,snag,5,3
    look -a 2 -p motion=still -p fps=1 -p speed=15 -p time=5.25 -p frames.range=1 scene.tif -o %d.png
    look -p time=5.5 -p clock=15 scene.tif -o still.png
    cmp 1.png still.png
}

@test "concrete and metal keep their shapes, wood leaves a shell, and cloth and plastic little" {
    for expected in concrete,0.97,1.01 metal,0.97,1.01 wood,0.15,0.75 cloth,0,0.2 plastic,0,0.2; do
        IFS=, read -r material least most <<<"$expected"
        place "building,box,$material,40,-40,9,4,4,burnt,1,10"
        between "$(calc "$(cover 1 scene.tif) / $(cover 1 -p time=0 scene.tif)")" "$least" "$most"
    done
}

@test "metal glows without flames, and cools" {
    place building,cylinder,metal,40,-40,9,4,4,burnt,1,10
    cold=$(glow -p time=0 scene.tif)
    between "$(calc "$(glow -p time=8 scene.tif) / $cold")" 3 1000
    between "$(calc "$(glow -p time=60 scene.tif) / $cold")" 0.5 1.05
}
