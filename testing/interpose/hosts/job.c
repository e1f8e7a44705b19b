#include "testing/interpose/hosts/job.h"

enum { MEMBERS = 3 };

struct job job_create(enum job_kind kind, enum entry entry, int order)
{
    const struct shape shape = {kind == JOB_GETC2 ? ROUTINE_GETC2 : ROUTINE_GETRF,
                                &scalars[PRECISION_D], order, order,
                                .count = kind == JOB_BATCH ? MEMBERS : 1};
    struct original originals[MEMBERS];
    for (int k = 0; k < shape.count; k++)
        originals[k] = family_original(FAMILY_RANDOM, shape, k + 1);
    const struct problem problem = problem_from(shape, originals, shape.count, 0);
    const struct arrays work = arrays_clone(&problem.given);
    return (struct job){.problem = problem,
                        .work = work,
                        .given = all_members(&problem.given, OPERAND_A),
                        .a = all_members(&work, OPERAND_A),
                        .entry = kind == JOB_BATCH ? ENTRY_BATCH : entry};
}

void job_destroy(const struct job *job)
{
    problem_free(&job->problem);
    arrays_free(&job->work);
}

void *job_call(void *argument)
{
    struct job *job = argument;
    for (int64_t k = 0; k < job->work.shape.count; k++)
        member_copy(&job->work, k, &job->problem.given, k);
    int info = enter(job->entry, job->context, &job->work);
    for (int64_t k = 0; k < job->work.shape.count && info == 0; k++)
        info = member_info(&job->work, k);
    job->info = info;
    return NULL;
}

bool job_is_right(const struct job *job)
{
    return job->info == 0 && problem_verify(&job->problem, &job->work, false);
}

bool jobs_are_right(enum entry entry)
{
    bool are_right = true;
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++) {
        struct job job = job_create(kind, entry, JOB_ORDER);
        job_call(&job);
        are_right &= job_is_right(&job);
        job_destroy(&job);
    }
    return are_right;
}
