#include "node/topology.h"

#include "base/view.h"
#include "os/loader.h"
#include "os/thread_budget.h"
#include "settings/settings.h"

#include <dlfcn.h>
#include <hwloc.h>
#include <hwloc/linux.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct topology {
    hwloc_topology_t machine; /* cut down to the process's cores; null if hwloc cannot be used */
    struct cores cpus;        /* the process's, in that case */
    int cores;                /* and the rank's part of their number */

    /* Null unless the node has other ranks. */
    hwloc_topology_t whole; /* before any cut */
    hwloc_topology_t job;   /* the launcher's cores */
    hwloc_topology_t part;  /* this rank's part of its own, if others have those too */
};

static int core_depth(hwloc_topology_t machine)
{
    return hwloc_get_type_or_below_depth(machine, HWLOC_OBJ_CORE);
}

static int count_cores(hwloc_topology_t machine)
{
    return (int)hwloc_get_nbobjs_by_depth(machine, core_depth(machine));
}

static hwloc_obj_t core_at(hwloc_topology_t machine, int index)
{
    return hwloc_get_obj_by_depth(machine, core_depth(machine), (unsigned)index);
}

static void add_cpus(hwloc_bitmap_t set, const struct cores *cores)
{
    for (unsigned cpu = 0; cpu < CHAR_BIT * sizeof cores->mask; cpu++)
        if (CPU_ISSET_S(cpu, sizeof cores->mask, cores->mask))
            hwloc_bitmap_set(set, cpu);
}

static struct cores cpus_of(hwloc_topology_t machine)
{
    const hwloc_const_cpuset_t set = hwloc_topology_get_topology_cpuset(machine);
    struct cores cores = {0};
    for (int cpu = hwloc_bitmap_first(set); cpu >= 0; cpu = hwloc_bitmap_next(set, cpu))
        CPU_SET_S((size_t)cpu, sizeof cores.mask, cores.mask);
    return cores;
}

/* OpenMP's team may not exist yet, and then no thread has the other cores. */
static void add_cores_of_openmp(hwloc_bitmap_t allowed)
{
    struct cores cores;
    if (cores_of_program(&cores) && cores.is_bound)
        add_cpus(allowed, &cores);
}

/* The binding of the whole process, not this thread's: OpenMP may have pinned the caller. */
static void keep_allowed_cores(hwloc_topology_t machine)
{
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    if (allowed && hwloc_get_cpubind(machine, allowed, HWLOC_CPUBIND_PROCESS) == 0) {
        add_cores_of_openmp(allowed);
        hwloc_topology_restrict(machine, allowed, 0);
    }
    hwloc_bitmap_free(allowed);
}

/* Null if out of memory. The rank then does without. */
static hwloc_topology_t copy_of(hwloc_topology_t machine)
{
    hwloc_topology_t copy = NULL;
    return hwloc_topology_dup(&copy, machine) == 0 ? copy : NULL;
}

static void keep_launchers_cores(const struct topology *topology)
{
    const struct cores own = cpus_of(topology->machine), launchers = launchers_cores(&own);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    if (set && hwloc_topology_is_thissystem(topology->job)) {
        add_cpus(set, &launchers);
        hwloc_topology_restrict(topology->job, set, 0);
    }
    hwloc_bitmap_free(set);
}

static void take_part(struct topology *topology)
{
    const int cores = count_cores(topology->machine);
    const int ranks_on_cores = ranks_sharing_cores(cores, count_cores(topology->job));
    hwloc_bitmap_t set = ranks_on_cores > 1 ? hwloc_bitmap_alloc() : NULL;
    topology->part = set ? copy_of(topology->machine) : NULL;
    if (topology->part) {
        const int slot = rank_slot(rank_of_process(), topology_binding(topology), NULL, 0);
        const struct slot_items slot_items =
            slot_range(slot % ranks_on_cores, ranks_on_cores, cores);
        for (int core = slot_items.begin; core < slot_items.end; core++)
            hwloc_bitmap_or(set, set, core_at(topology->machine, core)->cpuset);
        hwloc_topology_restrict(topology->part, set, 0);
    }
    hwloc_bitmap_free(set);
}

/* hwloc's names have no versions. If the program has another hwloc, that one gets luge's calls,
 * and those that luge's hwloc and its plug-ins make to it. RTLD_DEEPBIND would mend that, but would
 * give hwloc another malloc than libc's functions have, in a program that brings its own. */
static bool program_has_other_hwloc(void)
{
    static const char *const names[] = {"hwloc_topology_init", "hwloc_bitmap_alloc"};
    bool has_other = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const void *own = dlsym(RTLD_NEXT, names[i]); /* among the engine's dependencies */
        has_other |= own && own != dlsym(RTLD_DEFAULT, names[i]);
    }
    return has_other;
}

struct topology *topology_open(void)
{
    struct topology *topology = calloc(1, sizeof *topology);
    if (topology && program_has_other_hwloc()) {
        const struct thread_budget budget = thread_budget_of_process();
        topology->cores = (int)max64(1, budget.cpus / budget.ranks_on_cores);
        cores_of_program(&topology->cpus);
        return topology;
    }
    if (!topology || hwloc_topology_init(&topology->machine) != 0) {
        free(topology);
        return NULL;
    }
#if HWLOC_API_VERSION >= 0x20500
    /* Or discovery would run this thread on every core in turn, other jobs' cores included. */
    (void)hwloc_topology_set_flags(topology->machine, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
#endif
    if (hwloc_topology_load(topology->machine) != 0) {
        topology_close(topology);
        return NULL;
    }
    if (rank_of_process()->locals > 1)
        topology->job = copy_of(topology->machine);
    if (topology->job)
        topology->whole = copy_of(topology->machine);
    keep_allowed_cores(topology->machine);
    if (topology->job) {
        keep_launchers_cores(topology);
        take_part(topology);
    }
    return topology;
}

void topology_close(struct topology *topology)
{
    if (!topology)
        return;
    hwloc_topology_t each[] = {topology->machine, topology->whole, topology->job, topology->part};
    for (size_t i = 0; i < sizeof each / sizeof(hwloc_topology_t); i++)
        if (each[i])
            hwloc_topology_destroy(each[i]);
    free(topology);
}

static hwloc_topology_t own_part(const struct topology *topology)
{
    return topology->part ? topology->part : topology->machine;
}

int topology_cores(const struct topology *topology)
{
    return topology->machine ? count_cores(own_part(topology)) : topology->cores;
}

const char *topology_cpu_model(const struct topology *topology)
{
    if (!topology->machine)
        return "unknown";
    /* hwloc hangs it on the package, or on the machine if it sees none. */
    hwloc_obj_t package = hwloc_get_obj_by_type(topology->machine, HWLOC_OBJ_PACKAGE, 0);
    const char *model = hwloc_obj_get_info_by_name(
        package ? package : hwloc_get_root_obj(topology->machine), "CPUModel");
    return model ? model : "unknown";
}

bool topology_cpus(const struct topology *topology, struct cores *cores)
{
    *cores = topology->machine ? cpus_of(own_part(topology)) : topology->cpus;
    return !topology->machine || hwloc_topology_is_thissystem(topology->machine);
}

/* The caller frees the set, which may be null. */
static hwloc_cpuset_t cpus_of_thread(const struct topology *topology, int thread, int threads)
{
    /* A user who asks for more threads than the rank has cores means the other ranks' too. */
    const bool fits = threads <= max64(2, topology_cores(topology));
    hwloc_topology_t machine = fits ? own_part(topology) : topology->machine;
    hwloc_obj_t root = hwloc_get_root_obj(machine);
    hwloc_cpuset_t sets[MAX_THREADS] = {0};
    hwloc_distrib(machine, &root, 1, sets, (unsigned)threads, core_depth(machine), 0);
    for (int other = 0; other < threads; other++)
        if (other != thread)
            hwloc_bitmap_free(sets[other]);
    return sets[thread];
}

void topology_bind(const struct topology *topology, int thread, int threads)
{
    if (!topology->machine) {
        sched_setaffinity(0, sizeof topology->cpus.mask, topology->cpus.mask);
        return;
    }
    hwloc_cpuset_t set = cpus_of_thread(topology, thread, threads);
    if (set)
        hwloc_set_cpubind(topology->machine, set, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(set);
}

/* What hwloc_cudart_get_device_cpuset reads, which itself needs CUDA and refuses a made-up machine.
 * hwloc's PCI objects would cost every process a scan of the bus. Null if unknown. */
static hwloc_cpuset_t cpus_beside(int64_t address)
{
    char path[64];
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%04x:%02x:%02x.0/local_cpus",
             (unsigned)(address >> 16), (uint8_t)(address >> 8), (uint8_t)address);
    hwloc_cpuset_t set = address >= 0 ? hwloc_bitmap_alloc() : NULL;
    loader_enter(); /* or a child might inherit the file */
    const bool is_read = set && hwloc_linux_read_path_as_cpumask(path, set) == 0;
    loader_leave();
    if (is_read && !hwloc_bitmap_iszero(set))
        return set;
    hwloc_bitmap_free(set);
    return NULL;
}

bool topology_is_near(const struct topology *topology, int thread, int threads, int64_t address)
{
    hwloc_cpuset_t beside = topology->machine ? cpus_beside(address) : NULL;
    if (!beside)
        return true;
    hwloc_cpuset_t own = cpus_of_thread(topology, thread, threads);
    const bool near = own && hwloc_bitmap_intersects(own, beside);
    hwloc_bitmap_free(own);
    hwloc_bitmap_free(beside);
    return near;
}

/* The cores that the set touches; or none, at the first of them, if they are not neighbours. */
static struct slot_items cores_in(hwloc_topology_t machine, hwloc_const_cpuset_t set)
{
    struct slot_items run = {0, 0};
    for (int core = 0; core < count_cores(machine); core++) {
        if (!hwloc_bitmap_intersects(set, core_at(machine, core)->cpuset))
            continue;
        if (run.end > 0 && run.end < core)
            return (struct slot_items){run.begin, run.begin};
        run = (struct slot_items){run.end > 0 ? run.begin : core, core + 1};
    }
    return run;
}

/* The cores in each, or 0 if they differ. */
static int cores_in_each(hwloc_topology_t machine, hwloc_obj_type_t type)
{
    int each = 0;
    for (hwloc_obj_t domain = NULL; (domain = hwloc_get_next_obj_by_type(machine, type, domain));) {
        const struct slot_items run = cores_in(machine, domain->cpuset);
        if (each > 0 && run.end > run.begin && run.end - run.begin != each)
            return 0;
        each = (int)max64(each, run.end - run.begin);
    }
    return each;
}

struct binding topology_binding(const struct topology *topology)
{
    hwloc_topology_t job = topology->job;
    if (!job)
        return (struct binding){0};
    const hwloc_const_cpuset_t own = hwloc_topology_get_topology_cpuset(topology->machine);
    const struct slot_items run = cores_in(job, own);
    const int cores = run.end - run.begin;
    /* Ranks that are packed on hardware threads would pass for ranks mapped round-robin. */
    const bool has_part_of_core =
        cores == 1 && !hwloc_bitmap_isincluded(core_at(job, run.begin)->cpuset, own);
    const bool shares_numa_node = cores == cores_in_each(job, HWLOC_OBJ_NUMANODE) &&
                                  rank_of_process()->locals * cores > count_cores(job);
    const int each = shares_numa_node ? cores : cores_in_each(job, HWLOC_OBJ_PACKAGE);
    if (cores == 0 || each == 0 || has_part_of_core)
        return (struct binding){0};
    return (struct binding){count_cores(job) / each, each, run.begin, cores};
}

/* If the launcher has none of the device's cores, the nearest that it has stand in. */
int topology_first_core(const struct topology *topology, int64_t address)
{
    hwloc_cpuset_t beside = topology->whole ? cpus_beside(address) : NULL;
    if (!beside)
        return 0;
    hwloc_obj_t near = hwloc_get_obj_by_type(topology->whole, HWLOC_OBJ_NUMANODE, 0);
    while (near && !hwloc_bitmap_intersects(near->complete_cpuset, beside))
        near = near->next_cousin;
    while (near &&
           !hwloc_bitmap_intersects(near->cpuset, hwloc_get_root_obj(topology->job)->cpuset))
        near = near->parent;
    hwloc_bitmap_free(beside);
    return near ? cores_in(topology->job, near->cpuset).begin : 0;
}
