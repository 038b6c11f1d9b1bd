# shellcheck shell=sh
# For tests of papi_report, after tap.sh.

STORED=$SOURCE/tests/fixtures/reports

# gives EXPRESSION EXPECTED: of the JSON in the file `out`.
gives() {
    # shellcheck disable=SC2016 # jq's variable
    equal "$(jq -c 'def at($path): .regions[] | select(.path == $path);
        def spread: [.count, .min, .mean, .max, (.imbalance | if . then round else . end), .max_at];
        '"$1" out)" "$2"
}

# copy_stored NAME: as the folder `run`.
copy_stored() { cp -R "$STORED/$1" run && chmod -R u+w run; }

# edit FILE FILTER
edit() { jq "$2" "$1" >edited.json && mv edited.json "$1"; }
