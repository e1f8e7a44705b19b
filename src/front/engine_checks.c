#include "front/engine_loader.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

/* The linker would map segments past the end of the file, and die of SIGBUS. The section headers
 * come last. */
static bool is_cut_short(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    ElfW(Ehdr) header;
    struct stat status;
    const bool is_short =
        fstat(file, &status) == 0 && read(file, &header, sizeof header) == sizeof header &&
        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
        header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize > (uint64_t)status.st_size;
    close(file);
    return is_short;
}

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(text, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

/* hwloc and NVIDIA's libraries load plug-ins and write logs wherever their variables say, setuid or
 * not, and a library may not change its program's environment. */
static const char *variable_of_a_dependency(void)
{
    static const char *const suspect[] = {"HWLOC_", "CUDA_", "CUBLAS", "NVTX_",
                                          "__CUDA", "__NV",  NULL};
    static const char *const harmless[] = {
        "CUDA_HOME=", "CUDA_PATH=", "CUDA_VISIBLE_DEVICES=", "CUDA_DEVICE_ORDER=", NULL};
    for (char **entry = environ; entry && *entry; entry++)
        if (starts_with_any(*entry, suspect) && !starts_with_any(*entry, harmless))
            return *entry;
    return NULL;
}

bool engine_is_safe_to_load(const char *path, struct text *problem)
{
    const char *variable = getauxval(AT_SECURE) ? variable_of_a_dependency() : NULL;
    if (variable) {
        text_append(problem, "%.*s is set in a setuid program", (int)strcspn(variable, "="),
                    variable);
        return false;
    }
    if (is_cut_short(path)) {
        text_append(problem, "%s is cut short", path);
        return false;
    }
    return true;
}
