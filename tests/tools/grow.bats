#!/usr/bin/env bats
# The ecosystem. Fields of the log: 1 year, 2 temperature, 3 rain, 4-6 trees shrubs grass, 7-9 rock sand humus, 10 added, 11 yield, 12 burnt.
load helper

# logged YEAR FIELD [FILE]
logged() {
    awk -F, -v year="$1" -v field="$2" '$1 == year { print $field }' "${3:-log.csv}"
}

# total FIELD FROM TO [FILE]
total() {
    awk -F, -v field="$1" -v from="$2" -v to="$3" 'NR > 1 && $1 >= from && $1 <= to { sum += $field } END { printf "%.3f", sum }' "${4:-log.csv}"
}

# where CONDITION EXPRESSION FILE: its mean over those cells.
where() {
    tcalc -q -e "chosen = $1; measured = chosen * ($2)" -p out.depth=32 "$3" | fact - '.layers[-1].mean / .layers[-2].mean'
}

hills() {
    tgen -t hills -n 96 -p extent=960 -p relief=150 -p out.depth=32 | terode -l height -o hills.tif
}

@test "material is conserved, and no layer goes negative" {
    tgen -t mountains -n 96 -p extent=960 -p relief=600 -p sea=none -p out.depth=32 | terode -l height -o steep.tif
    tgrow -n 60 -p climate=alpine -p weight.runoff=3 -p out.log=log.csv steep.tif -o grown.tif
    between "$(total 11 1 60)" 2000 1e6
    between "$(total 10 1 60)" 1000 1e6
    near "$(calc "($(fact grown.tif '.layers[0].mean') - $(fact steep.tif '.layers[0].mean')) * 960 ^ 2")" "$(total 10 1 60) - $(total 11 1 60)" 100
    same "$(fact grown.tif '[.layers[1:][] | select(.min < 0 or .voids > 0) | .name]')" '[]'
}

@test "bare ground goes to grass, then shrubs, then forest, and holds its soil" {
    hills
    tgrow -p out.log=log.csv -p weight.fire=0 hills.tif -o grown.tif
    leader() { awk -F, -v year="$1" '$1 == year { print ($4 > $5 && $4 > $6 ? "trees" : $5 > $6 ? "shrubs" : "grass") }' log.csv; }
    same "$(leader 8) $(leader 22) $(leader 80)" 'grass shrubs trees'
    between "$(logged 100 4)" 0.7 1
    tgrow -p out.log=bare.csv -p weight.growth=0 hills.tif -o bare.tif
    between "$(calc "$(total 11 20 100) / $(total 11 20 100 bare.csv)")" 0.001 0.3
}

@test "50 years and 50 more are 100" {
    hills
    grow=(tgrow -q -p 'at=20-70 rain=500' -p 'at=45 fire=50%,50%' -p weight.fire=0)
    "${grow[@]}" -n 100 -p snapshots.interval=50 -p out.snapshots=year_%y.tif hills.tif -o whole.tif
    "${grow[@]}" -n 50 hills.tif -o half.tif
    same "$(sum year_0050.tif) $(sum year_0100.tif)" "$(sum half.tif) $(sum whole.tif)"
    same "$("${grow[@]}" -n 50 year_0050.tif | sum)" "$(sum whole.tif)"
    "${grow[@]}" -n 50 -p out.depth=16 hills.tif | "${grow[@]}" -n 50 -o coarse.tif
    near "$(where 1 trees coarse.tif)" "$(where 1 trees whole.tif)" 0.03
}

@test "a tree line appears, and climbs when the climate warms" {
    grid ramp.tif 600 8 '5 * x'
    line() { tcalc -q -e 'top = (trees > 0.3) * height' | fact - '.layers[-1].max'; }
    tgrow ramp.tif -o grown.tif
    first=$(line <grown.tif)
    between "$first" 1200 1800
    near "$(tgrow -n 150 -p at='100-130 temperature=13' grown.tif | line)" "$first + 3 / 0.0065" 120
    between "$(where 'height > 1800 && height < 1950' grass grown.tif)" 0.3 1
}

@test "in a dry climate plants gather in valleys and in shade, which swaps sides across the equator" {
    tgen -t hills -n 96 -p extent=960 -p relief=150 -p wavelength=700 -p out.depth=32 | terode -l height -o hills.tif
    for latitude in 40 -40; do
        tgrow -p climate=arid -p latitude=$latitude hills.tif -o dry$latitude.tif
    done
    plants='trees + shrubs + grass'
    sides() { calc "$(where 'normal.y > 0.25' "$plants" "$1") / $(where 'normal.y < -0.25' "$plants" "$1")"; }
    between "$(sides dry40.tif)" 1.3 100
    between "$(sides dry-40.tif)" 0.01 0.77
    between "$(calc "$(where 'height < blur(height, 60) - 2' "$plants" dry40.tif) / $(where 'height > blur(height, 60) + 2' "$plants" dry40.tif)")" 1.2 100
}

@test "scree gathers under a cliff" {
    grid cliff.tif 60 30 'x < 10 ? 210 : x < 20 ? 210 - 20 * (x - 10) : 10'
    tgrow -p climate=alpine cliff.tif -o grown.tif
    between "$(where 'column >= 19 && column < 23' rock grown.tif)" 0.6 10
    between "$(where 'column > 10 && column < 18' rock grown.tif)" 0 0.25
    between "$(where 'column > 35' rock grown.tif)" 0 0.11
    between "$(tgrow -p climate=alpine -p weight.frost=0 cliff.tif | where 'column >= 19 && column < 23' rock -)" 0 0.2
}

@test "after a fire the yield rises, cover returns, and the scar can burn again" {
    hills
    tgrow -q -n 160 -p rain=600 -p wind=20 -p weight.fire=0 -p at='80 fire=10%,50%' -p at='82 fire=10%,50%' -p at='160 fire=10%,50%' -p out.log=log.csv hills.tif -o grown.tif
    between "$(logged 80 12)" 30 93
    same "$(logged 82 12)" 0.00
    between "$(calc "$(total 11 81 83) / $(total 11 77 79)")" 2 1000
    between "$(calc "$(logged 80 4) / $(logged 79 4)")" 0 0.7
    between "$(calc "$(logged 159 4) / $(logged 79 4)")" 0.85 1.3
    between "$(logged 160 12)" 30 93
}

@test "a timeline steps, ramps and clears, however it was saved, with errors by line" {
    hills
    tcalc -q -e 'west = column < 48' hills.tif -o map.tif
    printf '# A drought.\n10-20 rain=450\n25 temperature=12 rain=900\n50 clear=west\n' >clean.txt
    tgrow -n 50 -p timeline=clean.txt -p out.log=log.csv map.tif -o grown.tif
    same "$(logged 10 3) $(logged 15 3) $(logged 24 3) $(logged 25 3) $(logged 25 2)" '950 700 450 900 12'
    between "$(where west trees grown.tif)" 0 0.01
    between "$(where '1 - west' trees grown.tif)" 0.2 1
    printf '\357\273\277Year 50: Clear = west\r\n\r\n10 - 20\tRain=450,0 ; dry\r\n25 temperature=12 rain=900\r\n' >typed.txt
    tgrow -P -p at='10-20 rain=450' -p at='25 temperature=12 rain=900' -p at='50 clear=west' >printed.ini
    for option in -ptimeline=typed.txt -ptimeline=printed.ini -cprinted.ini; do
        same "$(tgrow -n 50 $option map.tif | sum)" "$(sum grown.tif)"
    done
    echo '60 rian=5' >>clean.txt
    refuses 2 'clean.txt:5: .*did you mean rain' tgrow -p timeline=clean.txt map.tif -o out.tif
    printf '5 %s rain=400\n' "$(seq -f '"%g"' 200 | xargs -d '\n')" >quoted.txt
    refuses 2 'quoted.txt:1: .*"1" "2"' tgrow -p timeline=quoted.txt map.tif -o out.tif
    refuses 1 "at '9 clear=east': .*no layer 'east'" tgrow -p at='9 clear=east' map.tif -o out.tif
}

@test "it starts from numbers, layers or another tool's cover, and keeps to its mask" {
    hills
    tcalc -q -e 'deep = column / 50; west = column < 48' hills.tif -o map.tif
    tgrow -n 0 -p initial.sand=deep -p initial.humus=0.5 map.tif -o start.tif
    same "$(where 1 'abs(sand - deep) + abs(humus - 0.5)' start.tif)" 0
    same "$(tgrow -n 20 -m west map.tif | tcalc -q -p file=hills.tif -e 'moved = abs(height - hills) + grass' | where '1 - west' moved -)" 0
    between "$(tcalc -q -e 'trees = 0.8' hills.tif | tgrow -n 2 | where 1 trees -)" 0.7 0.9
    tgrow -n 70 -p rain=600 hills.tif | tburn -p wind=15 -p damp=0 -p patchiness=0 -i 1,48 -o burnt.tif
    near "$(tgrow -n 1 -p rain=600 burnt.tif | where 1 trees -)" "$(where 1 trees burnt.tif)" 0.02
}

@test "tscatter places what grew, and trender shows the three covers as colours" {
    grid flat.tif 60 60 '100 + x / 10'
    printf 'species = baobab height=30 radius=8 share=100 growth=0.5\n[tgrow]\n[tscatter]\n' >own.ini
    tgrow -c own.ini flat.tif -o grown.tif
    tscatter -c own.ini -p undergrowth=0 grown.tif -o trees.csv
    read -r count height < <(awk -F, '$3 == "baobab" && /,broadleaf,/ { n++; sum += $8 } END { print n / 36, sum / n }' trees.csv)
    near "$(calc "$count / $(where 1 tree_count grown.tif)")" 1 0.1
    near "$(calc "$height / $(where 1 tree_height grown.tif)")" 1 0.1
    tcalc -q -e 'trees = 1; shrubs = 0; grass = 0.5' flat.tif | trender -t map -l trees,shrubs,grass -o covers.png
    between "$(pixel covers.png 30 30 1)" 240 255
    between "$(pixel covers.png 30 30 2)" 0 1
    between "$(pixel covers.png 30 30 3)" 120 140
}

@test "dead trees stand, fall and rot at their rates, and none is lost on the way" {
    grid flat.tif 8 8 '100 + x / 10'
    grow=(tgrow -q -p out.depth=32 -p weight.fire=0 -p weight.lightning=0)
    "${grow[@]}" -n 90 flat.tif -o wood.tif
    # Nothing is born or rots, so each tree that is gone must be among the dead.
    "${grow[@]}" -n 5 -p weight.growth=0 -p weight.death=30 -p weight.decay=0 wood.tif -o dying.tif
    all='tree_count + snag_count + log_count'
    between "$(calc "$(where 1 tree_count wood.tif) - $(where 1 tree_count dying.tif)")" 10 1000
    near "$(where 1 "$all" dying.tif)" "$(where 1 "$all" wood.tif)" 0.05
    # A chain of two decays, in a season of twelve months: 9% of the snags fall in a year, and 6% of the logs rot.
    tcalc -q -e 'snag_count = 100; log_count = 0' wood.tif |
        "${grow[@]}" -n 10 -p weight.growth=0 -p weight.death=0 -p temperature=20 -p seasons=0 -o later.tif
    near "$(where 1 snag_count later.tif)" '100 * 0.91 ^ 10' 0.5
    near "$(where 1 log_count later.tif)" '100 * 0.09 * (0.94 ^ 10 - 0.91 ^ 10) / 0.03' 0.5
    same "$("${grow[@]}" -n 1 -p 'at=91 clear=1' wood.tif | fact - '[.layers[] | select(.name | test("^(snag|log)_")).max]')" '[0,0,0]'
    # A file from before there were these layers goes on without its dead.
    tconv -q -l "$(fact wood.tif '[.layers[].name | select(test("^(snag|log)_") | not)] | join(",")' | tr -d '"')" wood.tif |
        "${grow[@]}" -n 5 -o older.tif
    same "$(where 1 tree_count older.tif)" "$("${grow[@]}" -n 5 wood.tif | where 1 tree_count -)"
}

@test "tscatter places the dead trees, lays the logs along the ground, and does so in a window too" {
    grid slope.tif 60 40 '100 + 3 * x'
    tgrow -q -n 90 -p weight.fire=0 slope.tif -o grown.tif
    tscatter -q -p undergrowth=0 grown.tif -o dead.tif
    # dead FILE CONDITION EXPRESSION: the sum of the expression over those instances.
    dead() {
        tconv -q "$1" -f csv | awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
            { kind = $at["kind"]; form = $at["form"]; yaw = $at["yaw"] / 57.29578; tilt = $at["tilt"] / 57.29578 }
            '"$2"' { sum += '"$3"' } END { print sum + 0 }'
    }
    between "$(calc "$(dead dead.tif 'kind == "tree" && form == "snag"' 1) / 24 / $(where 1 snag_count grown.tif)")" 0.65 1.05
    logs=$(dead dead.tif 'kind == "log"' 1)
    between "$(calc "$logs / 24 / $(where 1 log_count grown.tif)")" 0.65 1.05
    # The ground rises 0.3 to the east. Most logs point down it, and each has its gradient.
    between "$(calc "$(dead dead.tif 'kind == "log"' 'sin(yaw)') / $logs")" -0.9 -0.2
    between "$(calc "$(dead dead.tif 'kind == "log"' '(cos(tilt) / sin(tilt) - 0.3 * sin(yaw)) ^ 2') / $logs")" 0 0.002
    same "$(tscatter -q -p undergrowth=0 -w 25,5,12,14 grown.tif | sum)" "$(tconv -q -w 25,5,12,14 dead.tif | sum)"
    tscatter -q -n 50 grown.tif -o counted.tif
    same "$(dead counted.tif 1 1)" 50
}

@test "level ground has the length of the day, and a wall casts its shadow" {
    grid wall.tif 201 60 'y == 40 ? 100 : 0'
    # At an equinox on the 45th parallel, a wall's shadow is as long as it is high, all day.
    tgrow -n 0 -p latitude=45 -p sun.day=80 -p sea=none -l sun wall.tif -o sun.tif
    near "$(pixel sun.tif 100 50 2)" 12 0.15
    # Only early and late does the sun get past its ends.
    near "$(pixel sun.tif 100 33 2)" 0.75 0.15
    between "$(pixel sun.tif 100 27 2)" 11.5 12.1
    tgrow -n 0 -p latitude=60 -p sun.day=172 -p sea=none -l sun wall.tif -o sun.tif
    near "$(pixel sun.tif 100 40 2)" 18.5 0.05
}

@test "sun hours agree with GRASS" {
    needs_data
    needs grass
    gdal_translate -q -ot Float32 -srcwin 0 0 120 120 -a_srs EPSG:32632 -a_ullr 495200 5004800 504800 4995200 "$DATA/dem/srtm_degrees.asc" ground.tif
    for day in 172 355; do
        grass --tmp-location ground.tif --exec sh -c "r.in.gdal ground.tif output=ground && r.slope.aspect -e ground slope=slope aspect=aspect &&
            r.sun ground slope=slope aspect=aspect day=$day step=0.1 insol_time=hours && r.mapcalc 'filled = if(isnull(hours), 0, hours)' &&
            r.out.gdal -c --overwrite filled output=theirs.tif" 2>grass.log || complain "$(cat grass.log)"
        tgrow -q -n 0 -p latitude=45.15 -p sun.day=$day -l sun ground.tif | tcalc -q -p file=theirs.tif -e 'other = theirs' -o both.tif
        between "$(calc "$(where 1 'abs(sun - other)' both.tif) / $(where 1 other both.tif)")" 0 0.05
    done
}
