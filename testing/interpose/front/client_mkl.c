#include "testing/interpose/front/client_problem.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEMBERS = 64, MOST_ARGUMENTS = 13 };

/* A letter for each argument: see argument_for. */
static const struct mkl_routine {
    const char *name, *arguments;
    enum routine routine;
} routines[] = {
    {"getrf_batch", "nnAlPgci", ROUTINE_GETRF},
    {"getri_oop_batch", "nFlPAlgci", ROUTINE_GETRI},
    {"getrf_batch_strided", "nnalspqci", ROUTINE_GETRF},
    {"getri_batch_strided", "nalspqwkci", ROUTINE_GETRI},
    {"getri_oop_batch_strided", "nflspqalsci", ROUTINE_GETRI},
    {"getrs_batch_strided", "tnralspqbmuci", ROUTINE_GETRS},
};

struct job {
    struct problem problem, factors; /* out-of-place routines read the second */
    int64_t groups, members;
    int64_t info[MOST_MEMBERS];
    union {
        int64_t integers[MOST_MEMBERS];
        void *table[MOST_MEMBERS];
    } room[MOST_ARGUMENTS];
};

static int64_t size_for(const struct job *job, char letter, int64_t group)
{
    const struct options *o = job->problem.options;
    const int64_t ld = job->problem.a.ld;
    switch (letter) {
    case 'n':
        return o->n - (o->groups[group] == 's');
    case 'r':
        return o->nrhs;
    case 'l':
        return o->lda ? o->lda : ld;
    case 's':
        return o->stride ? o->stride : ld * ld;
    case 'u':
        return ld * o->nrhs;
    case 'k':
        return o->lwork ? o->lwork : ld;
    case 'g':
        return job->groups;
    case 'c':
        return o->count;
    default: /* ldb and the stride of the pivots */
        return ld;
    }
}

static void *array_for(const struct job *job, char letter, int64_t index)
{
    const struct problem member =
        problem_member(letter == 'f' ? &job->factors : &job->problem, index);
    return letter == 'p' ? member.pivots : letter == 'b' ? member.b.data : member.a.data;
}

/* Capitals are tables. A 32-bit integer is followed by ones, so that reading 64 bits goes wrong. */
static const void *argument_for(struct job *job, char letter, int position)
{
    if (letter == 't')
        return &job->problem.options->trans;
    if (letter == 'i' || letter == 'w')
        return letter == 'i' ? (void *)job->info : job->problem.work.data;
    if (strchr("abfp", letter))
        return array_for(job, letter, 0);
    memset(&job->room[position], 0xff, sizeof *job->room);
    if (strchr("AFP", letter))
        for (int64_t k = 0; k < job->members; k++)
            job->room[position].table[k] = array_for(job, (char)(letter - 'A' + 'a'), k);
    else
        for (int64_t g = 0; g < job->groups; g++)
            store_integer(&job->problem, job->room[position].integers, g, size_for(job, letter, g));
    return &job->room[position];
}

static void report(const struct job *job, const struct mkl_routine *mkl, int64_t index)
{
    const struct problem member = problem_member(&job->problem, index);
    const struct problem factors = problem_member(&job->factors, index);
    const struct options *o = member.options;
    if (o->groups[index / o->count] == 's')
        store_integer(&member, member.pivots, o->n - 1, o->n); /* luge was not asked for it */
    const bool keeps_factors =
        o->lwork == -1 || strcmp(problem_verdict(&factors), "unchanged") == 0;
    printf("%c%s info=%" PRId64 " %s\n", member.a.type->letter, mkl->name,
           load_integer(&member, job->info, index),
           keeps_factors ? problem_verdict(&member) : "wrong");
}

static void run(const struct scalar *type, const struct mkl_routine *mkl, const struct options *o)
{
    struct job job = {.groups = strchr(mkl->arguments, 'g') ? (int64_t)strlen(o->groups) : 1};
    job.members = job.groups * max64(o->count, 0);
    if (job.members > MOST_MEMBERS)
        abort();
    job.problem = problem_create(type, mkl->routine, o, job.members);
    job.factors = problem_create(type, ROUTINE_GETRI, o, job.members);
    for (int64_t k = 0; k < job.members; k++) {
        store_integer(&job.problem, job.info, k, -99);
        if (strstr(mkl->name, "oop")) /* so that inverting in the wrong place shows */
            scalar_store(type, problem_member(&job.problem, k).a.data, 0);
    }

    typedef const void *in;
    in x[MOST_ARGUMENTS] = {0};
    for (int i = 0; mkl->arguments[i]; i++)
        x[i] = argument_for(&job, mkl->arguments[i], i);
    ((void (*)(in, in, in, in, in, in, in, in, in, in, in, in, in))problem_function(
        &job.problem, mkl->name))(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9], x[10],
                                  x[11], x[12]);

    for (int64_t k = 0; k < job.members; k++)
        report(&job, mkl, k);
    problem_destroy(&job.problem);
    problem_destroy(&job.factors);
}

bool client_mkl(const char *name, const struct options *options)
{
    bool is_known = false;
    for (const struct scalar *type = scalars; type < scalars + PRECISION_COUNT; type++)
        for (size_t r = 0; r < sizeof routines / sizeof *routines; r++)
            if (strcmp(name, "mkl") == 0 ||
                (name[0] == type->letter && strcmp(name + 1, routines[r].name) == 0)) {
                run(type, &routines[r], options);
                is_known = true;
            }
    return is_known;
}
