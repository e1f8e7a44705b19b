/* Takes its arguments in order: FILE loads a tail_call.c, "32" or "64" calls the latest with such
 * integers, always from the same place, and "close" unloads it. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef void getrf(void *, void *, void *, void *, void *, void *);

__attribute__((noinline)) static void call(getrf *factor, int is_wide)
{
    int64_t two = 2, info = 0, pivots[2] = {0};
    double a[] = {1, 2, 3, 4};
    factor(&two, &two, a, &two, pivots, &info);
    const int are_right =
        is_wide ? pivots[0] == 2 && pivots[1] == 2 : pivots[0] == 0x200000002 && pivots[1] == 0;
    puts(are_right ? "right" : "wrong");
}

int main(int argc, char **argv)
{
    void *plugin = NULL;
    for (int i = 1; i < argc; i++) {
        if (strchr(argv[i], '/'))
            plugin = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        else if (!plugin)
            return 1;
        else if (strcmp(argv[i], "close") == 0)
            dlclose(plugin);
        else
            call((getrf *)dlsym(plugin, "plugin_getrf"), strcmp(argv[i], "64") == 0);
    }
    return 0;
}
