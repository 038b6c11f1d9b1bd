# shellcheck shell=sh
# For the scripts in tests/x86, after tap.sh. The model's name is in GUEST_CPU.

# with_rates [ITEM...] [COMMAND...]: see tests/programs/with_rates.c.
with_rates() { "$BUILD/obj/tests/programs/with_rates" "$@"; }

# model_is PATTERN...
model_is() {
    for guest_pattern; do
        # shellcheck disable=SC2254
        case $GUEST_CPU in $guest_pattern) return 0 ;; esac
    done
    return 1
}

# near ACTUAL EXPECTED TOLERANCE, for numbers that may have fractions.
near() {
    awk -v a="$1" -v b="$2" -v d="$3" 'BEGIN { exit !(a ~ /^-?[0-9]/ && a - b <= d && b - a <= d) }' ||
        fail "'$1' is not within $3 of $2"
}
