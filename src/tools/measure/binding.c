#include "tools/measure/binding.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

void *symbol_in(void *library, const char *name)
{
    void *address = dlsym(library, name);
    if (!address)
        errx(EXIT_FAILURE, "%s", dlerror());
    return address;
}

struct call_binding binding_of(void *library, const char *prefix, const struct library_call *calls,
                               const char *suffix, void *context)
{
    struct call_binding binding = {.calls = calls, .context = context};
    for (; binding.count < MOST_CALLS_IN_TASK && calls[binding.count].name; binding.count++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s%s", prefix, calls[binding.count].name, suffix);
        binding.function[binding.count] = symbol_in(library, name);
    }
    return binding;
}

int binding_call(const struct call_binding *binding, int index, const struct problem *problem)
{
    return binding->calls[index].call(binding->function[index], binding->context, problem);
}

int binding_run(const struct call_binding *binding, const struct problem *problem)
{
    int result = 0;
    for (int i = 0; i < binding->count && result == 0; i++)
        result = binding_call(binding, i, problem);
    return result;
}
