#include "cg/names/private.h"

#include <stdio.h>

#include "cg/base/memory.h"

static bool is_word_character(char c)
{
    return cg_is_letter(c) || cg_is_digit(c) || c == '_';
}

/* Removes and returns the text before the first of the characters in `stops`. */
static cg_span take_until(cg_span *text, const char *stops)
{
    cg_span taken = {text->data, 0};
    while (taken.length < text->length && !cg_is_one_of(text->data[taken.length], stops))
        taken.length++;
    *text = cg_span_from(*text, taken.length);
    return taken;
}

/* ---- Command lines */

/* A version may follow the name, as in "python3.12". */
static bool is_interpreter(cg_span program)
{
    static const char *const names[] = {"python", "Python", "pypy",   "node", "ruby",
                                        "perl",   "php",    "parrot", "sh",   "bash"};
    cg_span name = cg_span_base_name(program);
    name = take_until(&name, "0123456789.");
    for (size_t i = 0; i < CG_COUNT(names); i++) {
        if (cg_span_is(name, names[i]))
            return true;
    }
    return false;
}

/* Whether the word is an option of Python after which the script or module still follows. */
static bool precedes_script(cg_span word)
{
    return word.length == 2 && word.data[0] == '-' && cg_is_one_of(word.data[1], "muBO");
}

cg_span cg_command_program(cg_span command)
{
    cg_span rest = command, program = cg_span_take_word(&rest);
    if (!is_interpreter(program))
        return program;
    cg_span script = cg_span_take_word(&rest);
    while (precedes_script(script))
        script = cg_span_take_word(&rest);
    if (!script.length || script.data[0] == '-' || cg_span_has(script, '='))
        return program;
    return cg_span_between(program.data, cg_span_end(script));
}

static bool is_option(cg_span word)
{
    if (!cg_span_take(&word, "--") && !cg_span_take(&word, "-"))
        return false;
    return word.length && cg_is_letter(word.data[0]);
}

/* Text that may or may not be a command line is taken for one if it has an option. Brackets and
 * operators before that show it to be code instead, as in "scale<1, -n>". */
static cg_span without_options(cg_span text)
{
    cg_span rest = text, before = cg_span_take_word(&rest);
    for (cg_span word; (word = cg_span_take_word(&rest)).length;) {
        if (is_option(word)) {
            cg_span code = before, program = cg_command_program(text);
            take_until(&code, "(<>[{");
            if (code.length)
                return text;
            return cg_span_has(program, ' ') || cg_span_has(program, '/') ? program : before;
        }
        before = cg_span_between(text.data, cg_span_end(word));
    }
    return text;
}

/* ---- URLs */

static bool is_number(cg_span text)
{
    return cg_span_take_digits(&text).length && !text.length;
}

/* Removes "user:password@" from what follows "://". A user without a password is removed only from
 * a web address, where it is usually a token: "npm://lodash@4" names a package. */
static void skip_credentials(cg_span scheme, cg_span *address)
{
    cg_span rest = *address, authority = take_until(&rest, "/?#"), user, after;
    bool is_web = cg_span_ends(scheme, "http") || cg_span_ends(scheme, "https");
    if (cg_span_cut_last(authority, "@", &user, &after)) {
        if (is_web || cg_span_has(user, ':'))
            *address = cg_span_from(*address, user.length + 1);
        return;
    }
    /* If what follows the colon is no port, it is a password with an unescaped "/", "?" or "#". */
    if (!cg_span_starts(authority, "[") && cg_span_cut(authority, ":", &user, &after) &&
        after.length && !is_number(after))
        cg_span_cut_last(*address, "@", &user, address);
}

/* Whether the text starts with "?key=value" or "#key=value". Without a scheme only this shape shows
 * a query, since Ruby has methods such as `empty?` and `User#name=`. */
static bool starts_parameters(cg_span text)
{
    size_t at = 1;
    while (at < text.length &&
           (is_word_character(text.data[at]) || cg_is_one_of(text.data[at], "-.%&[]")))
        at++;
    return at > 1 && at + 1 < text.length && text.data[at] == '=' && text.data[at + 1] != ')';
}

/* The end of a word that belongs to the text around a URL, as ":3:14)" does in a stack frame. */
static cg_span closing_of(cg_span word)
{
    cg_span head = word, before, number;
    while (head.length && cg_is_one_of(head.data[head.length - 1], ")]>\"',"))
        head.length--;
    for (int i = 0; i < 2 && cg_span_cut_last(head, ":", &before, &number) && is_number(number);
         i++)
        head = before;
    return cg_span_from(word, head.length);
}

/* Appends a word up to its query or fragment, and returns the part that it left out. */
static cg_span add_up_to_query(cg_buffer *out, cg_span word)
{
    bool is_url = false, is_path = false;
    for (size_t start = out->length; word.length;) {
        cg_span plain = take_until(&word, ":?#");
        cg_buffer_add(out, plain);
        is_path |= cg_span_has(plain, '/') || cg_span_has(plain, '.');
        if (cg_span_take(&word, "://")) {
            if (!is_url)
                skip_credentials(cg_span_from(cg_buffer_span(out), start), &word);
            cg_buffer_add_text(out, "://");
            is_url = true;
        } else if (word.length) {
            if (word.data[0] != ':' && (is_url || (is_path && starts_parameters(word))))
                break;
            cg_buffer_add_char(out, word.data[0]);
            word = cg_span_from(word, 1);
        }
    }
    return word;
}

void cg_add_public_path(cg_buffer *out, cg_span path)
{
    for (cg_span rest = path; rest.length;) {
        cg_span word = take_until(&rest, " "), query = add_up_to_query(out, word);
        /* If the text starts with the URL itself, the query runs to the end, even past a space. */
        if (query.length && word.data == path.data) {
            cg_span head = cg_span_between(word.data, query.data);
            take_until(&head, "=([");
            if (!head.length)
                return;
        }
        cg_buffer_add(out, closing_of(query));
        if (cg_span_take(&rest, " "))
            cg_buffer_add_char(out, ' ');
    }
}

cg_span cg_public_base_name(cg_span path, cg_buffer *scratch)
{
    if (!cg_span_has(path, '?') && !cg_span_has(path, '#') && !cg_span_has(path, '@'))
        return cg_span_base_name(path);
    cg_buffer_truncate(scratch, 0);
    cg_add_public_path(scratch, path);
    return cg_span_base_name(cg_buffer_span(scratch));
}

/* ---- Names and labels */

bool cg_take_process_prefix(cg_span *text)
{
    cg_span rest = *text;
    if (!cg_span_take(&rest, "process ") || !cg_span_take_digits(&rest).length ||
        !cg_span_take(&rest, ":\""))
        return false;
    *text = rest;
    return true;
}

void cg_add_public_name(cg_buffer *out, cg_span name)
{
    cg_span rest = name, arguments;
    if (cg_take_process_prefix(&rest)) {
        cg_buffer_add(out, cg_span_between(name.data, rest.data));
        cg_span_take_suffix(&rest, "\"");
        cg_add_public_path(out, cg_command_program(rest));
        cg_buffer_add_char(out, '"');
        return;
    }
    /* dotnet-trace's "Process64 app (7) Args: --port 80". */
    if (cg_span_starts(name, "Process"))
        cg_span_cut(name, " Args:", &name, &arguments);
    cg_add_public_path(out, without_options(name));
}

static bool is_command_line(cg_span key, cg_span value)
{
    if (cg_span_find(key, "cmdline") || cg_span_find(key, "command") || cg_span_is(key, "cmd") ||
        cg_span_ends(key, "argv") || cg_span_ends(key, "args"))
        return true;
    /* Other names of processes have spaces too, such as Firefox's "Web Content". */
    cg_span program = cg_span_take_word(&value);
    return cg_span_is(key, "process") && (is_interpreter(program) || cg_span_has(program, '/'));
}

void cg_add_public_label(cg_buffer *out, cg_span key, cg_span value)
{
    if (is_command_line(key, value))
        value = is_option(value) ? (cg_span){0} : cg_command_program(value);
    cg_add_public_name(out, value);
}

bool cg_may_be_private(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "?#@-\"")); at++) {
        if (*at != '-' || (at > text && cg_is_space(at[-1])))
            return true;
    }
    return strncmp(text, "Process", strlen("Process")) == 0;
}

/* ---- Quotations */

/* The text before the first option, or before the command line of py-spy's frame for a process. */
static cg_span before_arguments(cg_span line)
{
    for (size_t at = 0; at < line.length; at++) {
        cg_span rest = {line.data + at, line.length - at};
        bool starts_word = at && cg_is_space(line.data[at - 1]);
        if ((starts_word && is_option(rest)) || cg_take_process_prefix(&rest))
            return (cg_span){line.data, line.length - rest.length};
    }
    return line;
}

cg_quotation cg_public_quotation(cg_span line)
{
    cg_span kept = before_arguments(line);
    cg_buffer without_queries = {0};
    cg_add_public_path(&without_queries, kept);
    cg_quotation quotation;
    (void)snprintf(quotation.text, sizeof quotation.text, "%.*s%s",
                   CG_SHOW(cg_buffer_span(&without_queries)),
                   kept.length < line.length ? "..." : "");
    cg_buffer_free(&without_queries);
    return quotation;
}

/* ---- Home folders */

/* Removes a home folder from the start of a path. One with nothing below it counts only if it is
 * the whole text, because "GET /home/feed" names a route. */
static bool take_home(cg_span *path, bool starts_text)
{
    static const char *const parents[] = {"/home/",     "/Users/",       "/var/home/",
                                          "/usr/home/", "/export/home/", "/mnt/c/Users/"};
    cg_span rest = *path;
    bool has_user = false;
    for (size_t i = 0; !has_user && i < CG_COUNT(parents); i++)
        has_user = cg_span_take(&rest, parents[i]) && take_until(&rest, "/ ").length;
    cg_span after_drive = cg_span_from(*path, 1);
    if (cg_is_letter(path->data[0]) &&
        (cg_span_take(&after_drive, ":\\Users\\") || cg_span_take(&after_drive, ":/Users/"))) {
        rest = after_drive;
        has_user = take_until(&rest, "/\\").length;
    }
    if (!has_user && !cg_span_take(&rest, "/root"))
        return false;
    if (rest.length ? !cg_is_one_of(rest.data[0], "/\\") : !starts_text)
        return false;
    *path = rest;
    return true;
}

void cg_add_without_home(cg_buffer *out, cg_span text)
{
    bool may_start_path = true;
    for (cg_span rest = text; rest.length;) {
        if (may_start_path && take_home(&rest, rest.data == text.data)) {
            cg_buffer_add_char(out, '~');
            may_start_path = false;
            continue;
        }
        char c = rest.data[0];
        cg_buffer_add_char(out, c);
        rest = cg_span_from(rest, 1);
        /* Vite serves a file outside the project as /@fs/PATH. */
        may_start_path = (!is_word_character(c) && !cg_is_one_of(c, ".-~")) ||
                         cg_span_ends(cg_span_between(text.data, rest.data), "/@fs");
    }
}
