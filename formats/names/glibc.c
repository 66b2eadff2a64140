#include "formats/names/glibc.h"

#include "cg/base/memory.h"

/* The functions that have aliases with a prefix. They must be listed, because names such as
 * __libc_start_main and __errno_location look like aliases but are not. */
static const char public_names[] =
    " malloc calloc realloc reallocarray free memalign valloc pvalloc posix_memalign malloc_trim"
    " malloc_usable_size brk sbrk mmap mmap64 munmap mremap mprotect madvise"
    " read write readv writev pread pread64 pwrite pwrite64 open open64 openat openat64 close lseek"
    " lseek64 fcntl fcntl64 ioctl fsync fdatasync ftruncate ftruncate64 stat stat64 fstat fstat64"
    " lstat lstat64 fstatat fstatat64 access unlink mkdir rmdir chdir getcwd readlink realpath dup"
    " dup2 pipe pipe2 opendir readdir readdir64 closedir getdents64"
    " socket accept connect send sendto sendmsg recv recvfrom recvmsg poll ppoll select pselect"
    " getaddrinfo fork vfork clone clone3 execve execvp wait wait4 waitpid system getpid sigaction"
    " sigprocmask sched_yield sysconf nanosleep clock_nanosleep sleep clock_gettime gettimeofday"
    " localtime_r gmtime_r tzset dlopen dlsym dlclose dl_iterate_phdr backtrace"
    " fopen fclose fread fwrite fflush fgets fputs puts getc putc ungetc ftell feof ferror setvbuf"
    " getline getdelim printf fprintf sprintf snprintf asprintf vfprintf vsprintf vsnprintf"
    " vasprintf sscanf fscanf vsscanf"
    " strdup strndup strcasecmp strncasecmp strcasestr strcoll strcoll_l strtok_r strsep strerror_r"
    " strtol strtoul strtoll strtoull strtod strtof stpcpy strchrnul strnlen mempcpy memmem memchr"
    " memrchr mbrtowc wcrtomb qsort_r random random_r regcomp regexec setenv"
    " sin cos tan sincos atan atan2 exp exp2 log log2 log10 pow sqrt fmod sinf cosf expf logf "
    "powf ";

static bool is_public(cg_span name)
{
    if (cg_span_starts(name, "pthread_"))
        return !cg_span_find(name, "_common") && !cg_span_find(name, "_cancel");
    const char *end = public_names + sizeof public_names - 1;
    for (const char *at = public_names;
         name.length && (at = memmem(at, (size_t)(end - at), name.data, name.length)); at++) {
        if (at > public_names && at[-1] == ' ' && at[name.length] == ' ')
            return true;
    }
    return false;
}

bool cg_glibc_resolve_alias(cg_span *name)
{
    static const char *const prefixes[] = {"__libc_",   "_IO_new_", "_IO_", "__isoc99_",
                                           "__isoc23_", "___",      "__"};
    if (cg_span_is(*name, "cfree")) {
        *name = cg_span_of("free");
        return true;
    }
    cg_span plain = *name;
    if (cg_span_take(&plain, "__GI_") && plain.length && plain.data[0] != '_') {
        *name = plain;
        return true;
    }
    for (size_t i = 0; i < CG_COUNT(prefixes); i++) {
        cg_span rest = plain;
        if (cg_span_take(&rest, prefixes[i]) && !cg_span_has(rest, ' ') && is_public(rest)) {
            *name = rest;
            return true;
        }
    }
    return false;
}
