# Turns a page of docs/ into a man page. It knows the Markdown that those pages use: headings,
# lists, tables, code and links.
# Variables: page (such as luge.1), summary, version, and docdir.

BEGIN {
    split(page, parts, ".")
    print ".\\\" -*- coding: utf-8 -*-"
    printf ".TH %s %s \"\" \"luge %s\"\n.nh\n.ad l\n", toupper(parts[1]), parts[2], version
    printf ".SH NAME\n%s \\- %s\n", parts[1], summary
}

/^ *```/ {
    end_text()
    in_code = !in_code
    print (in_code ? paragraph() ".RS 4\n.EX" : ".EE\n.RE")
    next
}

in_code { print "\\&" literal($0); next }
/^$/ { end_text(); in_table = 0; next }
/^# / { $0 = "## Description" }
/^#/ { heading(); next }
/^\|[-:| ]+$/ { next }
/^\|/ { table_row(); next }

/^(-|[0-9]+\.) / {
    end_text()
    print ".IP " ($1 == "-" ? "\\(bu 2" : $1 " 4")
    is_after_heading = 0
    text = substr($0, length($1) + 2)
    next
}

{
    if (text == "")
        printf "%s", paragraph()
    sub(/^ +/, "")
    text = text (text == "" ? "" : " ") $0
}

END {
    end_text()
    print ".SH SEE ALSO"
    count = split("luge.1 luge-bench.1 luge.3 luge-settings.7", pages, " ")
    for (i = 1; i <= count; i++)
        if (pages[i] != page && split(pages[i], parts, "."))
            printf ".BR %s (%s),\n", parts[1], parts[2]
    print "and the rest of the manual in\n.I " literal(docdir)
}

function replaced(string, old, new,    done, at) {
    while ((at = index(string, old)) > 0) {
        done = done substr(string, 1, at - 1) new
        string = substr(string, at + length(old))
    }
    return done string
}

# Hyphens and quotes that can be copied from the screen to a shell.
function literal(string) {
    return replaced(replaced(replaced(string, "\\", "\\e"), "-", "\\-"), "'", "\\(aq")
}

function without_links(string,    done) {
    while (match(string, /\[[^][]+\]\([^)]+\)/)) {
        done = done substr(string, 1, RSTART - 1) \
            substr(string, RSTART + 1, index(substr(string, RSTART), "](") - 2)
        string = substr(string, RSTART + RLENGTH)
    }
    return done string
}

function prose(string,    done) {
    string = replaced(string, "\\", "\\e")
    while (match(string, /\*+[A-Za-z][^*]*\*+/)) {
        done = done substr(string, 1, RSTART - 1) \
            "\\fI" replaced(substr(string, RSTART, RLENGTH), "*", "") "\\fR"
        string = substr(string, RSTART + RLENGTH)
    }
    return done string
}

function inline(string,    spans, count, i, done) {
    count = split(without_links(string), spans, "`")
    for (i = 1; i <= count; i++)
        done = done (i % 2 ? prose(spans[i]) : "\\fB" literal(spans[i]) "\\fR")
    return "\\&" done
}

function end_text() {
    if (text != "")
        print inline(text)
    text = ""
}

function heading(    title) {
    title = replaced(substr($0, length($1) + 2), "`", "")
    print ($1 == "##" ? ".SH " toupper(title) : ".SS " title)
    is_after_heading = 1
}

function paragraph(    request) {
    request = is_after_heading ? "" : ".PP\n"
    is_after_heading = 0
    return request
}

# A row becomes a paragraph under its first cell, since a terminal is too narrow for the tables.
function table_row(    cells, count, i) {
    count = split(replaced($0, "\\|", "\t"), cells, / *\| */)
    for (i = 2; i < count; i++)
        cells[i] = replaced(cells[i], "\t", "|")
    if (!in_table) {
        in_table = 1
        for (i = 3; i < count; i++)
            label[i] = cells[i] == "Meaning" || count == 4 ? "" : cells[i] ": "
        print paragraph() inline(cells[2] == "" ? "" : cells[2] ":")
        return
    }
    print ".TP\n" inline(cells[2])
    for (i = 3; i < count; i++)
        if (cells[i] != "")
            print (i > 3 ? ".br\n" : "") inline(label[i] cells[i])
}
