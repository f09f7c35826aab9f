load helper

@test "valleys leave under 1% of the land in closed depressions" {
    for type in island mountains hills fbm; do
        tgen -t $type -o raw.tif
        between "$(measure raw.tif | cut -d ' ' -f 2)" 0.02 1
        between "$(terode raw.tif | measure | cut -d ' ' -f 2)" 0 0.01
    done
}

@test "streams in eroded mountains follow Hack's law" {
    for seed in 1 2 3; do
        between "$(tgen -t mountains -s $seed | terode | measure | cut -d ' ' -f 4)" 0.47 0.65
    done
}

@test "erosion by water moves no coast" {
    tgen -n 400 -o a.tif
    for type in valleys droplet; do
        same "$(terode -t $type a.tif | fact - '[.land, .island_count]')" "$(fact a.tif '[.land, .island_count]')"
    done
}

@test "hard rock yields less than soft" {
    tgen -t mountains -n 300 -o a.tif
    soft=$(terode -t droplet -p soil=0 -p hardness=0 a.tif | fact - '.layers[1].mean')
    between "$(terode -t droplet -p soil=0 -p hardness=0.95 a.tif | fact - '.layers[1].mean')" 0.001 "$(calc "$soft * 0.7")"
}

@test "an island is kept alone, with the same land, sea and biome" {
    tgen -t archipelago -n 700 -s 7 -o sea.tif
    tclip -i largest sea.tif -o one.tif
    same "$(fact one.tif '[.island_count, .islands[0].whole]')" '[1,true]'
    kept='[.islands[0].cells, .islands[0].peak, .sea, .beach, .treeline, .snowline, .range, .cell]'
    same "$(fact one.tif "$kept")" "$(fact sea.tif "$kept")"
    tclip -q -i all sea.tif -o 'each_%i.tif'
    same "$(sum each_1.tif)" "$(sum one.tif)"
    same "$(tclip -i "$(fact sea.tif '.islands[1].peak_at | join(",")')" sea.tif | sum)" "$(sum each_2.tif)"
    refuses 1 'no island 999' tclip -i 999 sea.tif
}
