/* Records the options that affect the figures, so that an output can show the command that
 * reproduces them. -keep, -thresh and -max-nodes are left out, since they would select other nodes
 * once a focus is added. */
#include "cli/request.h"

static void add_option(cg_command *command, const char *name, const char *value)
{
    if (!value)
        return;
    CG_PUSH(command->words, name);
    CG_PUSH(command->words, value);
}

void cg_request_describe_command(cg_request *request)
{
    const cg_options *options = request->options;
    cg_command *command = &request->style.command;
    *command = (cg_command){.metric = options->metric,
                            .focus = options->focus,
                            .ignore = options->ignore,
                            .time = options->time,
                            .group = options->group,
                            .relative = options->relative,
                            .normalize = options->normalize};
    add_option(command, "-format", options->format);
    add_option(command, "-unit", options->unit);
    add_option(command, "-names", options->names ? "raw" : NULL);
    add_option(command, "-long-name", options->long_name ? NULL : "false");
    add_option(command, "-tolerant", options->tolerant ? "true" : NULL);
    add_option(command, "-infer-calls", options->infer_calls ? NULL : "false");
    add_option(command, "-noise", options->noise ? "none" : NULL);
    add_option(command, "-own", options->own);
    add_option(command, "-fold", options->fold);
    for (size_t i = 0; i < options->splits.count; i++)
        add_option(command, "-split", options->splits.items[i]);
}
