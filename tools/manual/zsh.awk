# Fills in zsh.in.

$1 == "@specifications" { print_specifications(); next }
{ print }

function print_specifications(    i, description) {
    for (i = 1; i <= entries; i++) {
        if (option[i] == "")
            continue
        description = replaced(replaced(meaning[i], "[", "\\["), "]", "\\]")
        print "    '" replaced(option[i] "[" description "]" value_of(i), "'", "'\\''") "'"
    }
}

function value_of(i,    label) {
    label = argument[i] == "" ? "value" : tolower(argument[i])
    if (choices(i) != "")
        return ":" label ":(" choices(i) ")"
    if (takes_file(i))
        return ":" label ":_files"
    return argument[i] == "" ? "" : ":" label ": "
}
