# What the tests of the tools share. Each test runs in an empty folder of its own.
# shellcheck shell=bash

# These are set as the file loads, so that a setup_file has the tools too.
ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
PATH=$BUILD/bin:$BUILD/tests:$PATH

setup() {
    DATA=$(cd "$ROOT" && cd "${TERRANE_TEST_DATA:-../shared/data}" 2>/dev/null && pwd) || DATA=
    PYTHON=${PYTHON:-/usr/bin/python3}
    export GDAL_PAM_ENABLED=NO
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

needs_data() {
    [ -n "$DATA" ] || skip "no test data; set TERRANE_TEST_DATA"
}

needs() {
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# For tests that limit or measure memory.
needs_plain_memory() {
    [ -z "${ASAN_OPTIONS:-}" ] || skip "AddressSanitizer manages memory its own way"
}

complain() {
    echo "$*" >&2
    return 1
}

# Blanks are what a failed command leaves, and null what jq gives for a missing field.
is_value() {
    [[ $1 == *[![:space:]]* && $1 != null ]]
}

same() {
    if ! is_value "$1" || [ "$1" != "$2" ]; then complain "'$1' is not '$2'"; fi
}

differ() {
    if ! is_value "$1" || ! is_value "$2" || [ "$1" = "$2" ]; then complain "'$1' and '$2' should differ"; fi
}

# same_bytes FILE FILE: cmp for the output of commands, which is equally empty when both fail.
same_bytes() {
    cat "$1" >first.bytes
    cat "$2" >second.bytes
    [ -s first.bytes ] || complain 'there are no bytes to compare' || return
    cmp first.bytes second.bytes
}

# every SCOPE CONDITION: some rows of the CSV on standard input meet the first awk condition, and all of those the second.
every() {
    awk -F, "$1 { rows++; if (!($2)) wrong++ } END { exit !rows || wrong }" ||
        complain "no row has $1, or not all of those have $2"
}

# types_of TOOL: the values of its key type.
types_of() {
    "$1" -P | grep -B 1 '^type =' | sed -n 's/^#.*(\(.*\))$/\1/p' | tr '|' ' ' | grep .
}

# between VALUE LOW HIGH
between() {
    awk -v x="$1" -v low="$2" -v high="$3" '
        function is_number(text) { return text ~ /^ *-?[0-9.]+(e[-+]?[0-9]+)? *$/ }
        BEGIN { exit !(is_number(x) && is_number(low) && is_number(high) && x + 0 >= low + 0 && x + 0 <= high + 0) }' ||
        complain "'$1' is outside $2 to $3"
}

# near VALUE EXPECTED TOLERANCE
near() {
    between "$1" "$(calc "($2) - ($3)")" "$(calc "($2) + ($3)")"
}

calc() {
    # awk would take these words for variables that are 0.
    [[ $1 != *null* && $1 != *nan* && $1 != *inf* ]] || complain "'$1' is not arithmetic" || return
    awk "BEGIN { printf \"%.17g\", $1 }"
}

# fact FILE JQ-FILTER [OPTION...]: part of what tinfo says.
fact() {
    tinfo -q -f json "${@:3}" "$1" | jq -cr "$2"
}

# measures FILE MEASURE LOW HIGH...: each of those measures of tinfo -r lies in its range.
measures() {
    tinfo -r -f json "$1" >measures.json
    shift
    while [ $# -gt 0 ]; do
        between "$(jq ".realism.$1" measures.json)" "$2" "$3" || complain "that is $1"
        shift 3
    done
}

sum() {
    tinfo -q -k "$@"
}

# refuses STATUS PATTERN COMMAND...: the command fails with that status and one line that matches.
refuses() {
    local status=0
    "${@:3}" >refused.out 2>refused.err || status=$?
    if [ "$status" != "$1" ] || [ "$(wc -l <refused.err)" != 1 ] || ! grep -Eq -e "$2" refused.err; then
        complain "${*:3}: status $status, not $1 and one line with '$2': $(cat refused.err)"
    fi
}

# says PATTERN COMMAND...: the command succeeds, with a message that matches.
says() {
    "${@:2}" >said.out 2>said.err || complain "${*:2} failed: $(cat said.err)" || return
    grep -Eq -e "$1" said.err || complain "${*:2} did not say '$1': $(cat said.err)"
}

# ascii_grid W H EXPRESSION: an Esri grid of 10 m cells, from an awk expression of x and y. -9999 is a void.
ascii_grid() {
    printf 'ncols %d\nnrows %d\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -9999\n' "$1" "$2"
    awk "BEGIN { for (y = 0; y < $2; y++) for (x = 0; x < $1; x++) printf \"%.4f%s\", ($3), x + 1 < $1 ? \" \" : \"\\n\" }"
}

# grid FILE W H EXPRESSION [GDAL-OPTION...]: the same as a float GeoTIFF that GDAL writes.
grid() {
    ascii_grid "$2" "$3" "$4" >grid.asc
    gdal_translate -q -ot Float32 "${@:5}" grid.asc "$1"
}

# gdal_values FILE [BAND]: every value as GDAL reads it, with scale and offset, one to a line.
gdal_values() {
    local dump=values$BASHPID.bin
    gdal_translate -q -b "${2:-1}" -unscale -ot Float64 -a_nodata none -of ENVI "$1" "$dump"
    od -An -v -tf8 -w8 "$dump" | tr -d ' '
}

gdal_fact() {
    gdalinfo -json "${@:3}" "$1" | jq -cr "$2"
}

# gap FILE FILE: the greatest difference between two lists of values.
gap() {
    paste "$1" "$2" | awk '
        NF != 2 || ($1 ~ /nan/) != ($2 ~ /nan/) { bad = 1 }
        $1 !~ /nan/ { d = $1 - $2; if (d < 0) d = -d; if (d > most) most = d }
        END { print bad || !NR ? "unlike" : most + 0 }'
}

# pixel FILE X Y [BAND]
pixel() {
    gdallocationinfo -valonly -b "${4:-1}" "$1" "$2" "$3"
}

# tone FILE CROP [CHANNEL]: the mean of a part of a picture, from 0 to 255.
tone() {
    convert "$1" -crop "$2" -format "%[fx:255*mean.${3:-g}]" info:
}
