/* GraphML and HTML are still written when Graphviz cannot run. */
#include "render/registry.h"
#include "tests/unit/test.h"

static cg_child *refuse(const cg_job *job, cg_error *err)
{
    cg_error_set(err, NULL, 0, "cannot start %s", job->name);
    return NULL;
}

static void ignore_progress(const char *activity, uint64_t done, uint64_t whole)
{
    (void)activity, (void)done, (void)whole;
}

/* The caller frees the text. */
static char *write_as(const char *type, cg_notes *notes)
{
    cg_error err = {0};
    cg_profile *profile = test_stacks("main;f 3\nmain;g 1\n");
    cg_graph *graph = cg_graph_new(profile, &(cg_graph_options){0}, &err);
    REQUIRE(graph);
    cg_view *view = cg_view_new(graph, NULL);
    REQUIRE(cg_view_project(view, &err));

    cg_host host = {.start = refuse, .progress = ignore_progress};
    cg_style style = {.numbers = true, .width_pt = 800, .max_nodes = CG_MAX_NODES_UNSET};
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    REQUIRE(out);
    CU_ASSERT(
        cg_writer_named(type)->write(&(cg_writing){view, &style, &host, notes, .err = &err}, out));
    fclose(out);
    cg_view_free(view);
    cg_graph_free(graph);
    cg_profile_free(profile);
    return text;
}

TEST(graphml_is_laid_out_in_rings)
{
    cg_notes notes = {0};
    char *text = write_as("graphml", &notes);
    const char *entry = strstr(text, "<node id=\"main\">");
    REQUIRE(entry);
    CU_ASSERT_PTR_NOT_NULL(strstr(entry, "\"x\">0.0<"));
    CU_ASSERT_PTR_NOT_NULL(strstr(entry, "\"y\">0.0<"));
    ASSERT_NUMBER(notes.count, 0);
    free(text);
    cg_notes_free(&notes);
}

TEST(html_keeps_its_data_and_warns)
{
    cg_notes notes = {0};
    char *text = write_as("html", &notes);
    CU_ASSERT_PTR_NULL(strstr(text, "<svg"));
    CU_ASSERT_PTR_NOT_NULL(strstr(text, "The picture could not be laid out."));
    CU_ASSERT_PTR_NOT_NULL(strstr(text, "{\"id\":\"main\""));
    REQUIRE(notes.count == 1);
    CU_ASSERT(notes.items[0].warning);
    CU_ASSERT(cg_span_starts(cg_span_of(notes.items[0].text), "the page has no picture: "));
    free(text);
    cg_notes_free(&notes);
}
