#include "formats/native/sections.h"

#include <libdeflate.h>

/* A damaged section reads as zeros, in which libdw finds nothing. */
static void inflate_section(cg_debug_section *section)
{
    if (!section->compressed.length)
        return;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        cg_memory_exhausted();
    if (libdeflate_zlib_decompress(inflater, section->compressed.data, section->compressed.length,
                                   section->bytes, section->size, NULL) != LIBDEFLATE_SUCCESS)
        memset(section->bytes, 0, section->size);
    libdeflate_free_decompressor(inflater);
    section->compressed.length = 0;
}

/* Gives libelf a buffer of ours as the section's content. Returns false, and leaves the section to
 * libelf, unless it is compressed with zlib and claims a size that is possible. */
static bool replace_content(Elf *file, Elf_Scn *section, cg_debug_section *replacement)
{
    enum { LARGEST_RATIO = 1032 };
    GElf_Chdr about;
    size_t header_bytes = gelf_fsize(file, ELF_T_CHDR, 1, EV_CURRENT);
    Elf_Data *raw = elf_rawdata(section, NULL), *converted = elf_getdata(section, NULL);
    if (!raw || !converted || !gelf_getchdr(section, &about) || about.ch_type != ELFCOMPRESS_ZLIB ||
        raw->d_size <= header_bytes || !about.ch_size ||
        about.ch_size / LARGEST_RATIO > raw->d_size)
        return false;
    cg_span compressed = cg_span_from((cg_span){raw->d_buf, raw->d_size}, header_bytes);
    *replacement = (cg_debug_section){compressed, calloc(about.ch_size, 1), about.ch_size};
    if (!replacement->bytes)
        return false;
    /* Versions of libdw differ in which of the two they read. */
    raw->d_buf = converted->d_buf = replacement->bytes;
    raw->d_size = converted->d_size = replacement->size;
    raw->d_type = converted->d_type = ELF_T_BYTE;
    return true;
}

static bool is_unused(cg_span name)
{
    return cg_span_starts(name, ".debug_loc") || cg_span_starts(name, ".debug_mac") ||
           cg_span_is(name, ".debug_aranges");
}

cg_debug_sections cg_debug_sections_prepare(Elf *file)
{
    cg_debug_sections sections = {0};
    size_t names;
    if (elf_getshdrstrndx(file, &names) != 0)
        return sections;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section));) {
        GElf_Shdr header;
        cg_debug_section replacement;
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_COMPRESSED))
            continue;
        cg_span name = cg_span_of(elf_strptr(file, names, header.sh_name));
        if (is_unused(name)) {
            header.sh_type = SHT_NOBITS;
        } else if (header.sh_type == SHT_PROGBITS && cg_span_starts(name, ".debug_") &&
                   replace_content(file, section, &replacement)) {
            header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
            if (!cg_span_is(name, ".debug_line"))
                inflate_section(&replacement);
            CG_PUSH(sections, replacement);
        }
        gelf_update_shdr(section, &header);
    }
    return sections;
}

void cg_debug_sections_free(cg_debug_sections *sections)
{
    for (size_t i = 0; i < sections->count; i++)
        free(sections->items[i].bytes);
    free(sections->items);
}

void cg_debug_sections_inflate_lines(cg_debug_sections *sections)
{
    for (size_t i = 0; i < sections->count; i++)
        inflate_section(&sections->items[i]);
}
