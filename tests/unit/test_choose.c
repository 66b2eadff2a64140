/* Which nodes and edges a picture gets, and what happens when its layout fails. */
#include <sys/wait.h>
#include <unistd.h>

#include "cg/choose/chooser.h"
#include "render/picture/picture.h"
#include "render/registry.h"
#include "tests/unit/test.h"

typedef struct {
    cg_profile *profile;
    cg_graph *graph;
    cg_view *view;
} sample;

static sample sample_of(const char *folded)
{
    cg_error err;
    sample s = {.profile = test_stacks(folded)};
    s.graph = cg_graph_new(s.profile, &(cg_graph_options){0}, &err);
    REQUIRE(s.graph);
    s.view = cg_view_new(s.graph, NULL);
    REQUIRE(cg_view_project(s.view, &err));
    return s;
}

static void sample_free(sample s)
{
    cg_view_free(s.view);
    cg_graph_free(s.graph);
    cg_profile_free(s.profile);
}

static void assert_chosen(const sample *s, size_t count, const char *expected)
{
    cg_buffer names = {0};
    cg_view *view = cg_choose_nodes(s->view, count);
    for (size_t i = 0; i < view->nodes.count; i++)
        cg_buffer_format(&names, "%s%s", i ? " " : "", cg_view_node(view, i)->name);
    ASSERT_TEXT(cg_buffer_text(&names), expected);
    ASSERT_NUMBER(view->nodes.count + view->omitted_nodes, s->view->nodes.count);
    cg_buffer_free(&names);
    cg_view_free(view);
}

TEST(the_hottest_come_first_then_the_entry_then_the_heads_of_chains)
{
    sample s = sample_of("main;load;l1;l2;x 50\nmain;save;s1;s2;y 30\nmain;z 20\n");
    assert_chosen(&s, 1, "x");
    assert_chosen(&s, 3, "x y z");
    assert_chosen(&s, 4, "main x y z");
    assert_chosen(&s, 6, "load main save x y z");
    assert_chosen(&s, 99, "l1 l2 load main s1 s2 save x y z");
    sample_free(s);
}

TEST(the_last_node_that_holds_all_the_cost_is_no_mere_link)
{
    sample s = sample_of("start;w1;w2;work;a;x 95\nstart;w1;w2;work;y 3\nstart;w1;w2;work;z 2\n");
    assert_chosen(&s, 5, "start work x y z");
    sample_free(s);
}

/* The arrows are listed in the order of the boxes that they enter. */
static void assert_forest(const sample *s, const char *expected, size_t edge_count)
{
    cg_error err;
    cg_diagram_options options = {.by_cost = true, .every_edge = true};
    cg_diagram *diagram = cg_diagram_of_all(s->view, options, &err);
    REQUIRE(diagram);
    cg_buffer forest = {0};
    for (cg_id box = 0; box < diagram->boxes.count; box++) {
        for (size_t i = 0; i < diagram->forest_count; i++) {
            const cg_arrow *arrow = &diagram->arrows.items[i];
            if (arrow->to == box)
                cg_buffer_format(&forest, "%s>%s ", diagram->boxes.items[arrow->from].shown.name,
                                 diagram->boxes.items[box].shown.name);
        }
    }
    ASSERT_TEXT(cg_buffer_text(&forest), expected);
    ASSERT_NUMBER(diagram->arrows.count, edge_count);
    cg_buffer_free(&forest);
    cg_diagram_free(diagram);
}

TEST(the_forest_gives_each_node_its_heaviest_caller_that_is_not_below_it)
{
    sample s = sample_of("main;a;b;a;leaf 90\nmain;b 5\nmain;leaf 5\n");
    assert_forest(&s, "main>a a>b a>leaf ", 6);
    sample_free(s);
}

TEST(a_heavy_caller_wins_even_if_every_way_to_it_is_light)
{
    sample s = sample_of("main;leaf 30\nmain;a;hub;leaf 20\nmain;b;hub;leaf 19\n");
    assert_forest(&s, "main>a main>b a>hub hub>leaf ", 6);
    sample_free(s);
}

static cg_child *refuse(const cg_job *job, cg_error *err)
{
    CU_ASSERT(job->cpu_seconds > 0);
    cg_error_set(err, NULL, 0, "%s ran out of time", job->name);
    return NULL;
}

static void ignore_progress(const char *activity, uint64_t done, uint64_t whole)
{
    (void)activity, (void)done, (void)whole;
}

TEST(a_layout_that_always_fails_ends_in_advice)
{
    sample s = sample_of("main;a;b 2\nmain;b 1\n");
    cg_host host = {.start = refuse, .progress = ignore_progress};
    cg_style style = {.numbers = true, .width_pt = 800, .max_nodes = CG_MAX_NODES_UNSET};
    cg_notes notes = {0};
    cg_error err;
    cg_buffer svg = {0};
    cg_writing writing = {s.view, &style, &host, &notes, .err = &err};
    CU_ASSERT_FALSE(cg_picture_draw(&writing, &svg));
    ASSERT_TEXT(err.message, "cannot draw this graph (try a smaller -max-nodes, or -T dot, which "
                             "needs no layout): the layout ran out of time");
    ASSERT_NUMBER(svg.length, 0);
    sample_free(s);
}

/* A host on which every layout fails that is given more edges than the forest has. */
struct cg_child {
    FILE *output;
    int status;
};

static cg_child *start_fussy(const cg_job *job, cg_error *err)
{
    (void)err;
    cg_child *child = CG_NEW(cg_child, 1);
    child->output = tmpfile();
    REQUIRE(child->output);
    const cg_scene *scene = *(cg_scene **)job->context; /* the job's first member */
    pid_t pid = fork();
    if (pid == 0)
        _exit(scene->edge_count > scene->forest_count || !job->work(job->context, child->output) ||
              fflush(child->output) != 0);
    REQUIRE(waitpid(pid, &child->status, 0) == pid);
    REQUIRE(fseek(child->output, 0, SEEK_SET) == 0);
    return child;
}

static size_t read_child(cg_child *child, char *into, size_t size)
{
    return fread(into, 1, size, child->output);
}

static bool finish_child(cg_child *child, cg_error *err)
{
    bool ok = child->status == 0 || cg_fail(err, NULL, 0, "the layout crashed");
    fclose(child->output);
    free(child);
    return ok;
}

TEST(a_layout_that_fails_is_tried_again_with_one_caller_for_each_node)
{
    sample s = sample_of("main;a;b 2\nmain;b 1\n");
    cg_host host = {start_fussy, read_child, finish_child, ignore_progress, NULL, NULL};
    cg_style style = {.numbers = true, .width_pt = 800, .max_nodes = CG_MAX_NODES_UNSET};
    cg_notes notes = {0};
    cg_error err;
    cg_buffer svg = {0};
    cg_writing writing = {s.view, &style, &host, &notes, .err = &err};
    CU_ASSERT(cg_picture_draw(&writing, &svg));
    CU_ASSERT_PTR_NOT_NULL(strstr(cg_buffer_text(&svg), "<title>a-&gt;b</title>"));
    CU_ASSERT_PTR_NULL(strstr(cg_buffer_text(&svg), "<title>main-&gt;b</title>"));
    REQUIRE(notes.count == 1);
    ASSERT_TEXT(notes.items[0].text, "the picture shows 2 of 3 edges; more edges would take too "
                                     "long to lay out (-T dot has them all)");
    cg_notes_free(&notes);
    cg_buffer_free(&svg);
    sample_free(s);
}

TEST(a_second_picture_output_needs_no_layout)
{
    sample s = sample_of("main;a 2\n");
    cg_host host = {start_fussy, read_child, finish_child, ignore_progress, NULL, NULL};
    cg_style style = {.numbers = true, .width_pt = 800, .max_nodes = CG_MAX_NODES_UNSET};
    cg_notes notes = {0};
    cg_error err;
    cg_buffer picture = {0};
    cg_writing writing = {s.view, &style, &host, &notes, &err, .picture = &picture};
    FILE *out = tmpfile();
    REQUIRE(out);
    CU_ASSERT(cg_writer_named("svg")->write(&writing, out));
    long length = ftell(out);
    host.start = refuse;
    CU_ASSERT(cg_writer_named("svg")->write(&writing, out));
    CU_ASSERT(length > 0 && ftell(out) == 2 * length);
    fclose(out);
    cg_buffer_free(&picture);
    sample_free(s);
}
