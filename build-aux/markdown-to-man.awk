# awk -v version=V -v name=NAME -v section=N -f markdown-to-man.awk PAGE.md
#
# For the Markdown of docs/: headings, paragraphs, lists, fenced code and tables. A table's row becomes a
# tagged paragraph, which fits any width.

function replace(text, pattern, cut, font) {
    while (match(text, pattern))
        text = substr(text, 1, RSTART - 1) font substr(text, RSTART + cut, RLENGTH - 2 * cut) "\\fR" substr(text, RSTART + RLENGTH)
    return text
}

function escape(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

function inline(text) {
    gsub(/\]\([^)]*\)/, "\001", text)
    while (match(text, /\[[^][\001]*\001/))
        text = substr(text, 1, RSTART - 1) substr(text, RSTART + 1, RLENGTH - 2) substr(text, RSTART + RLENGTH)
    gsub(/\001|<\/sup>/, "", text)
    gsub(/<sup>/, "^", text)
    return replace(replace(escape(text), "`[^`]+`", 1, "\\fB"), "\\*\\*[^*]+\\*\\*", 2, "\\fB")
}

function split_row(row, cells,    count, i) {
    gsub(/\\\|/, "\002", row)
    gsub(/^\| *| *\|$/, "", row)
    count = split(row, cells, / *\| */)
    for (i = 1; i <= count; i++) gsub(/\002/, "|", cells[i])
    return count
}

/^```/ { in_code = !in_code; print in_code ? ".IP\n.EX" : ".EE"; next }
in_code { print escape($0); next }

/^# / {
    print ".\\\" -*- coding: UTF-8 -*-\n.TH " name " " section " \"\" \"Papillon " version "\" \"Papillon Manual\"\n.nh\n.ad l"
    print ".SH NAME\n" name " \\- " substr($0, 3) "\n.SH DESCRIPTION"
    next
}
/^## / { print ".SH " inline(substr($0, 4)); is_new = 0; next }
/^###+ / { sub(/^#+ /, ""); print ".SS " inline($0); is_new = 0; next }
/^$/ { is_new = 1; rows = 0; next }

/^\|/ {
    if (++rows == 1) split_row($0, headings)
    if (rows <= 2) next
    count = split_row($0, cells)
    print ".TP\n" inline(cells[1])
    for (i = 2; i <= count; i++)
        if (cells[i] != "") print inline((count > 2 ? headings[i] ": " : "") cells[i]) "\n.br"
    next
}

match($0, /^(-|[0-9]+\.) /) {
    print ".IP " ($1 == "-" ? "\\(bu" : $1) " 3"
    $0 = substr($0, RLENGTH + 1)
    is_new = 0
}

{
    if (is_new) print ".PP"
    is_new = 0
    sub(/^ +/, "")
    print inline($0)
}
