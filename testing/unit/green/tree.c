#include "testing/support/scratch.h"
#include "testing/unit/green/green.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { NUMBER_SIZE = 32, NAME_SIZE = 64, PATH_SIZE = PATH_MAX + NAME_SIZE };

char tree_root[PATH_MAX];

void tree_open(void)
{
    scratch_make(tree_root);
}

void tree_remove(const char *path)
{
    char whole[PATH_SIZE];
    snprintf(whole, sizeof whole, "%s/%s", tree_root, path);
    scratch_remove(whole);
}

void tree_close(void)
{
    tree_remove("");
}

void tree_write(const char *path, const char *text)
{
    char whole[PATH_SIZE];
    snprintf(whole, sizeof whole, "%s/%s", tree_root, path);
    for (char *slash = whole + strlen(tree_root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(whole, 0700);
    }
    FILE *file = fopen(whole, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", whole);
}

static void write_number(int cpu, const char *name, int number)
{
    char path[NAME_SIZE], text[NUMBER_SIZE];
    snprintf(path, sizeof path, "cpu%d/cpufreq/%s", cpu, name);
    snprintf(text, sizeof text, "%d\n", number);
    tree_write(path, text);
}

static int original_limit(int cpu)
{
    return cpu == 2 ? CAPPED_KHZ : USUAL_KHZ;
}

void tree_make_cpus(void)
{
    tree_write("online", "0-3\n");
    for (int cpu = 0; cpu < TREE_CPUS; cpu++) {
        write_number(cpu, "affected_cpus", cpu);
        write_number(cpu, "scaling_min_freq", LEAST_KHZ);
        write_number(cpu, "scaling_max_freq", original_limit(cpu));
    }
    tree_write("cpu0/cpufreq/affected_cpus", "0 1 \n");
    tree_write("cpu1/cpufreq/affected_cpus", "0 1 \n");
}

struct cores tree_cores(unsigned bits)
{
    struct cores cores = {0};
    for (int cpu = 0; cpu < TREE_CPUS; cpu++)
        if (bits >> cpu & 1)
            CPU_SET(cpu, cores.mask);
    return cores;
}

int64_t tree_limit(int cpu)
{
    char path[PATH_SIZE], text[NUMBER_SIZE] = "";
    snprintf(path, sizeof path, "%s/cpu%d/cpufreq/scaling_max_freq", tree_root, cpu);
    FILE *file = fopen(path, "r");
    if (!file)
        return -1;
    const bool is_read = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    return is_read ? strtol(text, NULL, 10) : -1;
}

bool tree_has_original_limits(void)
{
    bool has_all = true;
    for (int cpu = 0; cpu < TREE_CPUS; cpu++)
        has_all = has_all && tree_limit(cpu) == original_limit(cpu);
    return has_all;
}
