#include "tools/manual/generate.h"

bool is_on_by_default(const cg_option *option)
{
    cg_options defaults;
    cg_notes notes = {0};
    cg_error err;
    cg_options_parse(&defaults, 0, (char *const[]){NULL}, &notes, &err);
    bool is_on = option->kind == CG_OPTION_FLAG && *(bool *)((char *)&defaults + option->field);
    cg_options_free(&defaults);
    cg_notes_free(&notes);
    return is_on;
}

static bool expand(const char *kind, cg_span directive, cg_span *rest, const char *date)
{
    if (strcmp(kind, "man") == 0)
        return expand_in_manual_page(directive, rest, date);
    return strcmp(kind, "bash") == 0 ? expand_in_bash(directive) : expand_in_zsh(directive);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: generate man|bash|zsh DATE <TEMPLATE\n", stderr);
        return 2;
    }
    cg_buffer template = {0};
    for (int c; (c = getchar()) != EOF;)
        cg_buffer_add_char(&template, (char)c);
    bool ok = true;
    for (cg_span rest = cg_buffer_span(&template); ok && rest.length;) {
        cg_span line = cg_span_take_line(&rest), directive = cg_span_trim(line);
        if (!cg_span_take(&directive, "@"))
            printf("%.*s\n", (int)line.length, line.data);
        else if (!(ok = expand(argv[1], directive, &rest, argv[2])))
            fprintf(stderr, "generate: cannot expand @%.*s\n", CG_SHOW(directive));
    }
    cg_buffer_free(&template);
    return ok && fflush(stdout) == 0 ? 0 : 1;
}
