# Reads the text of -help for the generators beside this file. Entry i, from 1 to `entries`, has a
# heading[i], a term[i] and a meaning[i]; if it is an option, also an option[i] and an argument[i].

reading == "help" {
    if (/^[A-Z].*:$/)
        current_heading = substr($0, 1, length($0) - 1)
    else if (/^   /)
        continue_entry(trimmed($0))
    else if (/^  /)
        add_entry(trimmed($0))
    next
}

function trimmed(text) {
    sub(/^ +/, "", text)
    return text
}

function add_entry(line,    words) {
    heading[++entries] = current_heading
    term[entries] = line
    # An option that fills its column is followed by one space only.
    if (match(line, /  +/)) {
        term[entries] = substr(line, 1, RSTART - 1)
        meaning[entries] = substr(line, RSTART + RLENGTH)
    } else if (match(line, /^-[^ ]+( [A-Z][^ ]*| [^ ]*[|][^ ]*)? /)) {
        term[entries] = substr(line, 1, RLENGTH - 1)
        meaning[entries] = substr(line, RLENGTH + 1)
    }
    if (line ~ /^-/) {
        split(term[entries], words, " ")
        option[entries] = words[1]
        argument[entries] = words[2]
    }
}

function continue_entry(line) {
    meaning[entries] = meaning[entries] (meaning[entries] == "" ? "" : " ") line
}

function fail(message) {
    print FILENAME ": " message | "cat >&2"
    exit 1
}

# Unlike gsub, takes `new` as plain text.
function replaced(text, old, new,    at, done) {
    while ((at = index(text, old))) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

function terms_under(title,    i, list) {
    for (i = 1; i <= entries; i++) {
        if (heading[i] == title)
            list = list " " replaced(term[i], ",", "")
    }
    if (list == "")
        fail("-help has no section '" title "'")
    return trimmed(list)
}

# The words that option i takes, or "" if they cannot be listed.
function choices(i,    list) {
    if (argument[i] ~ /[|]/)
        return replaced(argument[i], "|", " ")
    if (option[i] == "-format")
        return terms_under("Input formats")
    if (argument[i] == "TYPE")
        return terms_under("Output types")
    if (is_on_by_default(i))
        return "false true"
    if (option[i] == "-group" && match(meaning[i], /[a-z]+(, [a-z]+)+/))
        return replaced(substr(meaning[i], RSTART, RLENGTH), ",", "")
    return ""
}

function is_on_by_default(i) {
    return argument[i] == "" && meaning[i] ~ /^with false/
}

function takes_file(i) {
    return argument[i] == "FILE" || argument[i] == "INPUT"
}
