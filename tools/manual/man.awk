# Fills in man.in. A line "@list HEADING" becomes that section of -help, and "@options" all the
# options. The lines from "@about -OPTION" to "@end" are added to that option's description.

$1 == "@about" { about = $2; require_option(about); next }
$1 == "@end" { about = ""; next }
about != "" { details[about] = details[about] $0 "\n"; next }
$1 == "@options" { print_options(); next }
$1 == "@list" { print_list(substr($0, length("@list ") + 1)); next }
$1 == "@examples" { print_examples(); next }
{ print replaced(replaced($0, "@version", version), "@date", iso_date(date)) }

function require_option(name,    i) {
    for (i = 1; i <= entries; i++) {
        if (option[i] == name)
            return
    }
    fail("-help has no option " name)
}

function iso_date(text,    part, month) {
    split(text, part, " ")
    month = (index("JanFebMarAprMayJunJulAugSepOctNovDec", part[2]) + 2) / 3
    return sprintf("%s-%02d-%02d", part[3], month, part[1])
}

# Hyphens and quotes must survive being copied from the page to a shell.
function roff(text) {
    text = replaced(replaced(text, "\\", "\\e"), "-", "\\-")
    return "\\&" replaced(replaced(text, "'", "\\(aq"), "\"", "\\(dq")
}

function sentence(text) {
    return roff(toupper(substr(text, 1, 1)) substr(text, 2) ".")
}

function print_options(    i) {
    for (i = 1; i <= entries; i++) {
        if (option[i] == "")
            continue
        if (heading[i] != heading[i - 1])
            print ".SS " roff(heading[i])
        print ".TP\n\\fB" roff(option[i]) "\\fR" argument_in_roff(i)
        printf "%s\n%s", sentence(meaning[i]), details[option[i]]
    }
}

function argument_in_roff(i) {
    if (is_on_by_default(i))
        return " \\fBfalse\\fR"
    if (argument[i] ~ /[|]/)
        return " \\fB" replaced(roff(argument[i]), "|", "\\fR|\\fB") "\\fR"
    return argument[i] == "" ? "" : " \\fI" roff(argument[i]) "\\fR"
}

function print_list(title,    i) {
    terms_under(title)
    for (i = 1; i <= entries; i++) {
        if (heading[i] == title)
            print ".TP 12\n.B " roff(term[i]) "\n" roff(meaning[i])
    }
}

function print_examples(    i) {
    for (i = 1; i <= entries; i++) {
        if (heading[i] == "Examples")
            print roff(term[i])
    }
}
