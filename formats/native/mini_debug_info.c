#include "formats/native/mini_debug_info.h"

#include <lzma.h>

/* For the result, and for the decoder's own memory. */
enum { MOST_BYTES = 256 << 20 };

static Elf_Data *find_section(Elf *object)
{
    size_t names;
    if (elf_getshdrstrndx(object, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) &&
            cg_span_is(cg_span_of(elf_strptr(object, names, header.sh_name)), ".gnu_debugdata"))
            return elf_rawdata(section, NULL);
    }
    return NULL;
}

static bool inflate_xz(const Elf_Data *compressed, cg_buffer *out)
{
    enum { BLOCK_BYTES = 1 << 16 };
    lzma_stream stream = {.next_in = compressed->d_buf, .avail_in = compressed->d_size};
    lzma_ret status = lzma_stream_decoder(&stream, MOST_BYTES, 0);
    while (status == LZMA_OK && out->length < MOST_BYTES) {
        stream.next_out = (uint8_t *)cg_buffer_extend(out, BLOCK_BYTES);
        stream.avail_out = BLOCK_BYTES;
        status = lzma_code(&stream, LZMA_FINISH);
        cg_buffer_truncate(out, out->length - stream.avail_out);
    }
    lzma_end(&stream);
    return status == LZMA_STREAM_END;
}

Elf *cg_mini_debug_info_open(Elf *object, cg_buffer *bytes)
{
    const Elf_Data *compressed = find_section(object);
    if (compressed && compressed->d_buf && inflate_xz(compressed, bytes))
        return elf_memory(bytes->data, bytes->length);
    cg_buffer_free(bytes);
    return NULL;
}
