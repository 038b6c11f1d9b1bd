#include "common/ascii.h"

#include <papillon.h>
#include <string.h>

/* Names that differ for longer than this are far apart whatever follows. */
enum { COMPARED_BYTES = 256 };

static size_t least(size_t one, size_t other) { return one < other ? one : other; }

size_t papillon_name_distance(const char *one, const char *other) {
    if (!one) one = "";
    if (!other) other = "";
    for (; *one && ascii_lower(*one) == ascii_lower(*other); one++) other++;
    size_t rows = strnlen(one, COMPARED_BYTES), columns = strnlen(other, COMPARED_BYTES);

    size_t edits[COMPARED_BYTES + 1];
    for (size_t column = 0; column <= columns; column++) edits[column] = column;
    for (size_t row = 0; row < rows; row++) {
        size_t diagonal = edits[0]++;
        for (size_t column = 0; column < columns; column++) {
            size_t replacing = diagonal + (ascii_lower(one[row]) != ascii_lower(other[column]));
            diagonal = edits[column + 1];
            edits[column + 1] = least(replacing, least(edits[column], diagonal) + 1);
        }
    }
    return edits[columns];
}
