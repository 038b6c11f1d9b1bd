# awk -v version=V [-v name=FUNCTION] -f header-to-man.awk HEADER...
#
# Prints the manual page of a function, or without `name` the names of all. A page shows the paragraph
# of declarations that the function stands in, since a comment may speak of its neighbours.

function roff(text) {
    gsub(/\\/, "\\\\e", text)
    while (match(text, /`[^`]+`/))
        text = substr(text, 1, RSTART - 1) "\\fI" substr(text, RSTART + 1, RLENGTH - 2) "\\fR" substr(text, RSTART + RLENGTH)
    return "\\&" text
}

function print_page(    i, summary, header) {
    summary = comments[wanted]
    sub(/[.:;] .*|\.$/, "", summary)
    gsub(/`/, "", summary)
    if (summary == "") {
        print FILENAME ": " name " needs a comment" >"/dev/stderr"
        exit 1
    }
    header = FILENAME
    sub(/.*sdk\//, "", header)
    print ".TH " name " 3 \"\" \"Papillon " version "\" \"Papillon Manual\"\n.nh\n.ad l"
    print ".SH NAME\n" name " \\- " summary
    print ".SH SYNOPSIS\n.B #include <" header ">\n.PP\n\\fB" declarations[wanted] "\\fR"
    print ".SH DESCRIPTION"
    if (comments[wanted] != "") print roff(comments[wanted])
    if (count > 1) print ".SS Related functions"
    for (i = 1; i <= count; i++)
        if (i != wanted) print ".TP\n\\fB" declarations[i] "\\fR\n" roff(comments[i])
    if (header == "papi.h" && declarations[wanted] ~ /^int /)
        print ".SH ERRORS\nA negative result is one of the codes of\n.BR papi_error_codes (1).\n" \
              ".BR papillon_error_detail (3)\nthen gives the cause and the remedy."
    print ".SH SEE ALSO\n.BR " (header == "sde_lib.h" ? "papi-sde" : "papi") " (7)"
}

function end_paragraph() {
    if (wanted) print_page()
    count = wanted = 0
    comment = ""
}

/^$/ { end_paragraph(); next }

/^\/\*/ { comment = ""; in_comment = 1 }
in_comment {
    in_comment = $0 !~ /\*\/$/
    gsub(/^ ?\/?\*( |$)|^ \*\/$| ?\*\/$/, "")
    comment = comment (comment == "" || $0 == "" ? "" : " ") $0
    next
}

/^[a-z]/ && !/^(typedef|static)/ && match($0, /(PAPI|papi|papillon)_[A-Za-z0-9_]+\(/) {
    found = substr($0, RSTART, RLENGTH - 1)
    declaration = $0
    while (declaration !~ /;/ && (getline line) > 0) declaration = declaration " " line
    gsub(/ *__attribute__\(\(.*\)\)/, "", declaration)
    gsub(/  +/, " ", declaration)
    if (name == "") print found
    declarations[++count] = declaration
    comments[count] = comment
    if (found == name) wanted = count
}

{ comment = "" }
