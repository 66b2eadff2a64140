#include "formats/near_miss.h"

#include "formats/input/json.h"

typedef enum {
    BYTES,  /* the file starts with these bytes */
    TEXT,   /* the same, after any white space */
    MEMBER, /* a JSON object has this key */
} place;

typedef struct {
    place place;
    cg_span sign;
    const char *also; /* if not NULL, the head must hold this too */
    const char *advice;
} near_miss;

#define SIGN(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

#define LZ4_MAGIC "\x04\x22\x4d\x18"
#define OWN_OUTPUT "; give the profile that it was made from"

static const char legacy_text[] =
    "this is a profile in one of pprof's old text forms, such as Go's ?debug=1; convert it with "
    "'pprof -proto PROGRAM FILE > profile.pb.gz', or fetch it without debug";
static const char pprof_report[] = "this is a report printed by pprof" OWN_OUTPUT;
static const char perf_report[] =
    "this is the output of 'perf report'; give perf.data, or the output of 'perf script'";
static const char memray[] = "this is a Memray capture; run 'memray transform gprof2dot FILE -o "
                             "m.json', and then 'gprof2dot -f json m.json | cgraph-prof'";
static const char v8_log[] = "this is a V8 tick log from --prof; record with 'node --cpu-prof'";
static const char flame_graph[] =
    "this is a flame graph picture; give the folded stacks or the profile that it was made from";
static const char picture[] = "this is a picture, not a profile; to write one, name it after -o";
static const char web_page[] =
    "this is a web page, not a profile; if it was downloaded, check the address, and to write one, "
    "name it after -o";

/* The first match wins. */
static const near_miss near_misses[] = {
    {BYTES, SIGN("MLton prof"), NULL,
     "this is an MLton profile, which needs its program: cgraph-prof a.out mlmon.out, or -base "
     "a.out -base mlmon.out"},

    {MEMBER, SIGN("snapshot"), "\"node_fields\"",
     "this is a V8 heap snapshot, which holds objects and no calls; record with 'node "
     "--heap-prof'"},
    {BYTES, SIGN("v8-version,"), NULL, v8_log},
    {BYTES, SIGN("shared-library,"), NULL, v8_log},
    {TEXT, SIGN("Statistical profiling result from"), NULL, v8_log},
    {MEMBER, SIGN("string_table"), NULL,
     "this is samply's side file of symbols; give the profile beside it, which then uses it"},
    {MEMBER, SIGN("root_frame"), NULL,
     "this is pyinstrument's own JSON; record with 'pyinstrument -r speedscope'"},
    {MEMBER, SIGN("frame_records"), NULL,
     "this is a pyinstrument session; convert it with 'pyinstrument --load FILE -r speedscope'"},
    {MEMBER, SIGN("events"), "\"callchain\"",
     "this is JSON for gprof2dot; use 'gprof2dot -f json FILE | cgraph-prof'"},
    {MEMBER, SIGN("schema"), "\"metric\"", "this is cgraph-prof's own JSON output" OWN_OUTPUT},

    {BYTES, SIGN("heap profile:"), NULL, legacy_text},
    {BYTES, SIGN("--- symbol"), "binary=",
     "this is the output of 'jeprof --raw' or 'pprof --raw'; give the profile that it was made "
     "from, or convert it with 'jeprof --collapsed FILE'"},
    {BYTES, SIGN("--- contention"), NULL, legacy_text},
    {BYTES, SIGN("--- mutex"), NULL, legacy_text},
    {BYTES, SIGN("--- heapz"), NULL, legacy_text},
    {BYTES, SIGN("--- threadz"), NULL, legacy_text},
    {TEXT, SIGN(""), " profile: total ", legacy_text},
    {BYTES, SIGN("goroutine "),
     "]:", "this is a dump of goroutine stacks; fetch /debug/pprof/goroutine without debug"},
    {BYTES, SIGN("go 1."), " trace",
     "this is a Go execution trace; take a profile from it with 'go tool trace -pprof=sched FILE', "
     "or record with -cpuprofile"},
    {BYTES, SIGN("PeriodType:"), NULL, pprof_report},
    {TEXT, SIGN(""), "flat  flat%", pprof_report},
    {TEXT, SIGN(""), "\n-----------+------", pprof_report},

    {TEXT, SIGN(""), "ncalls  tottime",
     "this is a report printed by cProfile; save the profile with 'python -m cProfile -o FILE'"},
    {TEXT, SIGN("#"), "# Overhead", perf_report},
    {TEXT, SIGN("#"), "# Children", perf_report},
    {TEXT, SIGN(""), "Performance counter stats for",
     "this is the output of 'perf stat', which has no stacks; record with 'perf record -g'"},
    {TEXT, SIGN("---"), "Profile data file '",
     "this is a report printed by callgrind_annotate" OWN_OUTPUT},
    {BYTES, SIGN("JAVA PROFILE "), ", created ",
     "this is the text report of Java's old HPROF agent; convert its CPU samples with "
     "hprof2flamegraph's stackcollapse-hprof, or record with 'asprof -o collapsed'"},
    {BYTES, SIGN("JAVA PROFILE "), NULL,
     "this is a binary HPROF file, such as a Java heap dump; record calls with 'asprof -o "
     "collapsed'"},
    {BYTES, SIGN("\4\b{"), "version",
     "this is a Ruby Marshal dump; convert stackprof's with 'stackprof --json FILE'"},
    {BYTES, SIGN("Nettrace"), NULL,
     "this is a .NET trace; convert it with 'dotnet-trace convert --format speedscope'"},
    {BYTES, SIGN("memray\0"), NULL, memray},
    {BYTES, SIGN(LZ4_MAGIC), "memray", memray}, /* Memray compresses by default */
    {BYTES, SIGN("MOJ"), NULL, "this is Austin's binary output; convert it with 'mojo2austin'"},

    {TEXT, SIGN("<"), "<graphml", "this is a GraphML graph, not a profile" OWN_OUTPUT},
    {TEXT, SIGN("<!DOCTYPE html"), NULL, web_page},
    {TEXT, SIGN("<!doctype html"), NULL, web_page},
    {TEXT, SIGN("<html"), NULL, web_page},
    {TEXT, SIGN("<"), "Flame graph stack visualization", flame_graph},
    {TEXT, SIGN("<"), "<svg", picture},
    {BYTES, SIGN("\x89PNG"), NULL, picture},
    {BYTES, SIGN("%PDF-"), NULL, picture},
    {TEXT, SIGN(""), "\ndigraph ",
     "this is a DOT graph after other text; remove what precedes 'digraph'"},

    {BYTES, SIGN("\3757zXZ\0"), NULL, "this is compressed with xz; use 'xzcat FILE | cgraph-prof'"},
    {BYTES, SIGN("BZh"), "1AY&SY", "this is compressed with bzip2; use 'bzcat FILE | cgraph-prof'"},
    {BYTES, SIGN(LZ4_MAGIC), NULL, "this is compressed with lz4; use 'lz4cat FILE | cgraph-prof'"},
    {BYTES, SIGN("PK\3\4"), NULL, "this is a zip archive; unpack it and give the profile inside"},
    {BYTES, SIGN("7z\xbc\xaf"), NULL,
     "this is a 7z archive; unpack it and give the profile inside"},
    {BYTES, SIGN("version https://git-lfs"), NULL,
     "this is a Git LFS pointer; fetch the profile with 'git lfs pull'"},
};

static bool starts_with(cg_span head, cg_span sign)
{
    return head.length >= sign.length && cg_span_equal((cg_span){head.data, sign.length}, sign);
}

static bool matches(const near_miss *miss, cg_span head)
{
    bool placed = miss->place == MEMBER
                      ? cg_json_has_member(head, miss->sign.data)
                      : starts_with(miss->place == TEXT ? cg_span_trim(head) : head, miss->sign);
    return placed && (!miss->also || cg_span_find(head, miss->also));
}

const char *cg_near_miss(cg_span head)
{
    enum { TAR_MAGIC_AT = 257 };
    if (head.length > TAR_MAGIC_AT && cg_span_starts(cg_span_from(head, TAR_MAGIC_AT), "ustar"))
        return "this is a tar archive; unpack it and give the profile inside";
    for (size_t i = 0; i < CG_COUNT(near_misses); i++) {
        if (matches(&near_misses[i], head))
            return near_misses[i].advice;
    }
    return NULL;
}
