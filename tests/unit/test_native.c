#include "formats/native/objects.h"
#include "tests/unit/test.h"

enum { NOT_MAPPED = -1 };

static int64_t offset_at(const cg_address_space *space, uint64_t address)
{
    const cg_mapping *mapping = cg_address_space_find(space, address);
    return mapping ? (int64_t)(mapping->file_offset + (address - mapping->start)) : NOT_MAPPED;
}

TEST(a_mapping_replaces_what_it_overlaps)
{
    enum { ADDRESSES = 64 };
    uint64_t seed = 1;
    for (int round = 0; round < 50; round++) {
        cg_address_space space = {0};
        int64_t expected[ADDRESSES];
        for (size_t at = 0; at < ADDRESSES; at++)
            expected[at] = NOT_MAPPED;
        for (int i = 0; i < 12; i++) {
            cg_mapping mapping = {.start = test_random(&seed, ADDRESSES / 2)};
            mapping.end = mapping.start + test_random(&seed, ADDRESSES / 2);
            mapping.file_offset = test_random(&seed, 100000);
            cg_address_space_map(&space, mapping);
            for (uint64_t at = mapping.start; at < mapping.end; at++)
                expected[at] = (int64_t)(mapping.file_offset + (at - mapping.start));
            for (uint64_t at = 0; at < ADDRESSES; at++)
                REQUIRE(offset_at(&space, at) == expected[at]);
        }
        cg_address_space_free(&space);
    }
}

TEST(a_child_keeps_its_mappings_when_the_parent_changes)
{
    cg_address_space parent = {0};
    cg_address_space_map(&parent, (cg_mapping){100, 200, .file_offset = 1000});
    cg_address_space child = cg_address_space_copy(&parent);
    cg_address_space_free(&parent);
    CU_ASSERT(offset_at(&parent, 150) == NOT_MAPPED);
    CU_ASSERT(offset_at(&child, 150) == 1050);
    cg_address_space_free(&child);
}

/* Each line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
static cg_address_space map_this_process(cg_objects *objects, const char *build_id)
{
    cg_address_space space = {0};
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps);
    for (char line[4096]; fgets(line, sizeof line, maps);) {
        const char *path = strchr(line, '/');
        if (!path)
            continue;
        cg_object_name name = {cg_span_trim(cg_span_of(path)), .build_id = cg_span_of(build_id)};
        cg_mapping mapping = {.object = cg_objects_open(objects, name)};
        char *rest;
        mapping.start = strtoull(line, &rest, 16);
        mapping.end = strtoull(rest + 1, &rest, 16);
        mapping.file_offset = strtoull(rest + strlen(" r-xp"), NULL, 16);
        cg_address_space_map(&space, mapping);
    }
    (void)fclose(maps);
    return space;
}

static void find_frames(const cg_address_space *space, uint64_t address, cg_native_frames *frames)
{
    const cg_mapping *mapping = cg_address_space_find(space, address);
    frames->count = 0;
    if (mapping && cg_object_address_of_offset(
                       mapping->object, address - mapping->start + mapping->file_offset, &address))
        cg_object_frames(mapping->object, address, frames);
}

TEST(an_address_of_this_process_gives_its_function)
{
    cg_objects objects = {0};
    cg_native_frames frames = {0};
    cg_address_space space = map_this_process(&objects, "");
    find_frames(&space, (uintptr_t)cg_objects_free, &frames);
    REQUIRE(frames.count > 0);
    CU_ASSERT(cg_span_starts(cg_span_of(frames.items[0].function), "cg_objects_free"));
    find_frames(&space, 1, &frames);
    ASSERT_NUMBER(frames.count, 0);
    free(frames.items);
    cg_address_space_free(&space);
    cg_objects_free(&objects);
}

TEST(an_object_with_another_build_id_gives_no_frames)
{
    cg_objects objects = {0};
    cg_native_frames frames = {0};
    cg_address_space space = map_this_process(&objects, "0123456789abcdef");
    uintptr_t address = (uintptr_t)cg_objects_free;
    find_frames(&space, address, &frames);
    ASSERT_NUMBER(frames.count, 0);
    const cg_mapping *mapping = cg_address_space_find(&space, address);
    REQUIRE(mapping);
    ASSERT_NUMBER(cg_object_check(mapping->object, "profile"), CG_OBJECT_CHANGED);
    free(frames.items);
    cg_address_space_free(&space);
    cg_objects_free(&objects);
}
