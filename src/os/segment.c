#include "os/segment.h"

#include <sys/random.h>
#include <sys/shm.h>
#include <unistd.h>

static _Atomic int64_t *attach(int64_t number)
{
    void *memory = shmat((int)number, NULL, 0);
    return (intptr_t)memory == -1 ? NULL : memory;
}

void *segment_create(size_t bytes, struct segment_name *name)
{
    uint64_t noise = 0;
    if (getentropy(&noise, sizeof noise) != 0)
        return NULL;
    *name = (struct segment_name){shmget(IPC_PRIVATE, bytes, 0600), (int64_t)(noise >> 12 | 1)};
    if (name->number < 0)
        return NULL;
    _Atomic int64_t *key = attach(name->number);
    shmctl((int)name->number, IPC_RMID,
           NULL); /* Linux lets others attach until the last has left */
    if (key)
        *key = name->key;
    return (void *)key;
}

void *segment_attach(size_t bytes, struct segment_name name)
{
    struct shmid_ds facts;
    if (name.key == 0 || shmctl((int)name.number, IPC_STAT, &facts) != 0 ||
        facts.shm_segsz != bytes || facts.shm_perm.uid != geteuid())
        return NULL;
    _Atomic int64_t *key = attach(name.number);
    if (key && *key == name.key)
        return (void *)key;
    segment_detach((void *)key);
    return NULL;
}

void segment_detach(void *memory)
{
    if (memory)
        shmdt(memory);
}
