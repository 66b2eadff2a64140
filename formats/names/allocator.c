#include "formats/names/allocator.h"

#include "cg/names/parts.h"
#include "cg/profile/remap.h"
#include "formats/names/word_table.h"

typedef enum {
    NOT_ALLOCATOR,
    /* It only passes a request on. It may call the user's own allocator, which must stay. */
    WRAPPER,
    WRAPPER_IF_CALLER_IS,
    ALLOCATOR, /* all that it calls is part of the allocator too */
    /* An inlined member function may have no class in its name, so "malloc" can be Pool::malloc. */
    ALLOCATOR_UNLESS_INLINED
} role;

/* ---- Allocators */

/* jemalloc, tcmalloc and mimalloc export each of these under a prefix too. */
static cg_word_table entry_points = {
    .text = "|malloc|calloc|realloc|reallocarray|reallocf|memalign|posix_memalign|aligned_alloc"
            "|valloc|pvalloc|mallocx|rallocx|xallocx|"};

static const char *const entry_prefixes[] = {"je_", "_rjem_", "tc_", "mi_", "__libc_"};

/* A tail call can hide the entry point, so the functions that it jumps to are listed too. */
static cg_word_table allocator_names = {
    .text = "|operator new|operator new[]|__builtin_new|__builtin_vec_new"
            "|je_malloc_default|je_prof_backtrace|je_prof_tctx_create|_rjem_je_malloc_default"
            "|_rjem_je_prof_backtrace|_rjem_je_prof_tctx_create|prof_backtrace_impl"
            "|fallback_impl<false>|fallback_impl<true>"
            "|tc_new|tc_newarray|tc_new_nothrow|tc_newarray_nothrow|tc_new_aligned"
            "|tc_newarray_aligned|tc_new_aligned_nothrow|tc_newarray_aligned_nothrow"
            "|tc_malloc_skip_new_handler|MallocHook::InvokeNewHook|MallocHook::InvokeNewHookSlow"
            "|MallocHook_GetCallerStackTrace"
            "|malloc_zone_malloc|malloc_zone_calloc|malloc_zone_realloc|malloc_zone_memalign"
            "|__rust_alloc|__rust_alloc_zeroed|__rust_realloc|__rdl_alloc|__rdl_alloc_zeroed"
            "|__rdl_realloc|__rg_alloc|__rg_alloc_zeroed|__rg_realloc|"};

static cg_word_table allocator_objects = {
    .text = "|libjemalloc.|libtcmalloc.|libtcmalloc_minimal.|libtcmalloc_debug."
            "|libtcmalloc_and_profiler.|libmimalloc.|libheaptrack_|vgpreload_|"};

static bool is_prefixed_entry_point(cg_span name)
{
    for (size_t i = 0; i < CG_COUNT(entry_prefixes); i++) {
        if (cg_span_take(&name, entry_prefixes[i]))
            return cg_word_table_has(&entry_points, name);
    }
    return false;
}

static bool is_allocator(cg_span name, const cg_master *master)
{
    cg_span file = cg_name_of_path(cg_master_file(master)), scope;
    if (cg_span_starts(name, "__rustc")) /* since Rust 1.87: __rustc[hash]::__rust_alloc */
        cg_span_cut(name, "::", &scope, &name);
    return cg_word_table_has(&allocator_names, name) || is_prefixed_entry_point(name) ||
           cg_span_starts(name, "tcmalloc::") ||
           cg_word_table_has_start(&allocator_objects, cg_name_of_path(master->module)) ||
           cg_span_is(file, "vg_replace_malloc.c") || cg_span_is(file, "rtld-malloc.h");
}

/* ---- Wrappers */

/* Those of CPython and GLib, whose prefixes are reserved for them. */
static cg_word_table c_wrappers = {
    .text = "|PyMem_Malloc|PyMem_Calloc|PyMem_Realloc|PyMem_RawMalloc|PyMem_RawCalloc"
            "|PyMem_RawRealloc|_PyMem_RawMalloc|_PyMem_RawCalloc|_PyMem_RawRealloc|PyObject_Malloc"
            "|PyObject_Calloc|PyObject_Realloc|_PyObject_Malloc|_PyObject_Calloc|_PyObject_Realloc"
            "|g_malloc|g_malloc0|g_malloc_n|g_malloc0_n|g_realloc|g_realloc_n|"};

static cg_word_table cxx_wrappers = {
    .text = "|allocate|allocate_at_least|_M_allocate|__allocate_at_least|__libcpp_allocate"
            "|__libcpp_operator_new|"};

static cg_word_table cxx_wrapper_files = {.text = "|new_allocator.h|alloc_traits.h|stl_vector.h|"};

static cg_word_table rust_wrapper_starts = {
    .text = "|alloc::alloc::|<alloc::alloc::Global|alloc::raw_vec::|<alloc::raw_vec::"
            "|alloc::boxed::|<alloc::boxed::Box<|hashbrown::raw::alloc::|std::sys::alloc::|<std::"
            "alloc::System |"};

/* Debugging information may give an inlined Rust function no path, but it does give the file. */
static const char *const rust_wrapper_files[] = {
    "library/alloc/src/alloc.rs", "library/alloc/src/raw_vec.rs", "library/alloc/src/raw_vec/",
    "library/std/src/alloc.rs", "library/std/src/sys/alloc/"};

static bool is_rust_wrapper(cg_span name, cg_span file)
{
    for (size_t i = 0; i < CG_COUNT(rust_wrapper_files); i++) {
        if (cg_span_find(file, rust_wrapper_files[i]))
            return true;
    }
    return cg_word_table_has_start(&rust_wrapper_starts, name) ||
           cg_span_find(name, " as core::alloc::global::GlobalAlloc>::");
}

static role cxx_role(cg_span name, cg_span file)
{
    cg_span scope = {0}, leaf = name, arguments;
    cg_name_cut_scope(name, &scope, &leaf);
    cg_span_cut(leaf, "<", &leaf, &arguments);
    if (!cg_word_table_has(&cxx_wrappers, leaf))
        return NOT_ALLOCATOR;
    if (cg_span_starts(scope, "std::") || cg_span_is(scope, "std") ||
        cg_span_starts(scope, "__gnu_cxx::") || cg_span_find(file, "/include/c++/") ||
        cg_word_table_has(&cxx_wrapper_files, cg_span_base_name(file)))
        return WRAPPER;
    /* Valgrind gives no folder, and many programs have an allocator.h of their own. */
    return !scope.length && cg_span_is(file, "allocator.h") ? WRAPPER_IF_CALLER_IS : NOT_ALLOCATOR;
}

/* ---- Folding */

static cg_span without_parameters(cg_span name)
{
    for (size_t at = 0; at < name.length; at++) {
        if (name.data[at] == '(')
            return (cg_span){name.data, at};
        if (name.data[at] != '<')
            continue;
        size_t length = cg_name_bracketed_length(cg_span_from(name, at));
        if (!length)
            break;
        at += length - 1;
    }
    return name;
}

static role role_of(const cg_master *master)
{
    cg_span name = without_parameters(cg_span_of(master->name));
    cg_span file = cg_span_of(cg_master_file(master));
    if (is_allocator(name, master))
        return ALLOCATOR;
    if (cg_word_table_has(&entry_points, cg_span_of(master->name)) && !cg_span_ends(file, ".rs"))
        return ALLOCATOR_UNLESS_INLINED;
    if (cg_word_table_has(&c_wrappers, name) || is_rust_wrapper(name, file))
        return WRAPPER;
    return cxx_role(name, file);
}

/* Returns, by copy, the copy that gets its self cost: itself, or the one that asked for memory. */
static cg_id *find_owners(const cg_profile *profile)
{
    uint8_t *roles = CG_NEW(uint8_t, profile->masters.count);
    for (cg_id id = 0; id < profile->masters.count; id++)
        roles[id] = (uint8_t)role_of(&profile->masters.items[id]);
    cg_id *owners = CG_NEW(cg_id, profile->copies.count);
    bool *is_inside = CG_NEW(bool, profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        role own = roles[copy->master];
        owners[id] = id;
        is_inside[id] =
            own == ALLOCATOR || (own == ALLOCATOR_UNLESS_INLINED && copy->kind != CG_EDGE_INLINE);
        if (copy->parent == CG_NONE)
            continue;
        is_inside[id] |= is_inside[copy->parent];
        bool is_caller_folded = owners[copy->parent] != copy->parent;
        if (is_inside[id] || own == WRAPPER || (own == WRAPPER_IF_CALLER_IS && is_caller_folded))
            owners[id] = owners[copy->parent];
    }
    free(is_inside);
    free(roles);
    return owners;
}

/* `to` is the smaller id, so the columns reach it. No sum can overflow, since each is part of the
 * total. */
static void move_self_cost(cg_profile *profile, cg_id from, cg_id to)
{
    for (size_t i = 0; i < profile->metrics.count; i++) {
        cg_column *self = &profile->metrics.items[i].self;
        cg_cost cost = cg_column_value(self, from);
        if (cost) {
            self->values[from] = 0;
            self->values[to] += cost;
        }
    }
}

/* Removes the copies that `actions` drops, and the masters that are then left without a copy. */
static void drop_copies(cg_profile *profile, const uint8_t *actions)
{
    cg_profile *rest = cg_profile_new_like(profile);
    cg_id *masters = cg_ids_new(profile->masters.count);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        cg_id master = profile->copies.items[id].master;
        if (actions[id] != CG_REMAP_DROP && masters[master] == CG_NONE)
            masters[master] = cg_profile_append_master(rest, &profile->masters.items[master]);
    }
    cg_remap_into(rest, profile, (cg_remap_plan){.masters = masters, .actions = actions});
    cg_profile_replace(profile, rest);
    free(masters);
}

void cg_fold_allocator_frames(cg_reading *reading)
{
    cg_profile *profile = reading->profile;
    if (reading->options->raw_names)
        return;
    cg_id *owners = find_owners(profile);
    uint8_t *actions = CG_NEW(uint8_t, profile->copies.count);
    bool *has_kept_callee = CG_NEW(bool, profile->copies.count), drops_any = false;
    for (cg_id id = (cg_id)profile->copies.count; id-- > 0;) {
        cg_id parent = profile->copies.items[id].parent;
        if (owners[id] != id)
            move_self_cost(profile, id, owners[id]);
        if (owners[id] != id && !has_kept_callee[id]) {
            actions[id] = CG_REMAP_DROP;
            drops_any = true;
        } else if (parent != CG_NONE) {
            has_kept_callee[parent] = true;
        }
    }
    if (drops_any)
        drop_copies(profile, actions);
    free(has_kept_callee);
    free(actions);
    free(owners);
}

bool cg_stacks_end_in_jemalloc(const cg_profile *profile)
{
    static cg_word_table samplers = {
        .text = "|prof_backtrace|prof_backtrace_impl|je_prof_backtrace|_rjem_je_prof_backtrace|"};
    const cg_column *self = &profile->metrics.items[profile->default_metric].self;
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const char *name = profile->masters.items[profile->copies.items[id].master].name;
        if (cg_column_value(self, id) && !cg_word_table_has(&samplers, cg_span_of(name)))
            return false;
    }
    return self->value_count > 0;
}
