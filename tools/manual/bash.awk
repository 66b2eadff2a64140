# Fills in bash.in.

$1 == "@cases" { print_cases(); next }
{ print replaced($0, "@options", option_names()) }

function option_names(    i, names) {
    for (i = 1; i <= entries; i++) {
        if (option[i] != "")
            names = names " " option[i]
    }
    return trimmed(names)
}

function print_cases(    i) {
    for (i = 1; i <= entries; i++) {
        if (option[i] == "")
            continue
        if (choices(i) != "")
            print "    " option[i] ") words='" choices(i) "' ;;"
        else if (takes_file(i))
            print "    " option[i] ") compopt -o default ;;"
        else if (argument[i] != "")
            print "    " option[i] ") ;;"
    }
}
