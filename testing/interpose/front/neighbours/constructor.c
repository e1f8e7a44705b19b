/* Added to a plug-in: its constructor waits for a thread that makes the plug-in's first calls. */
#include <pthread.h>
#include <stdio.h>

int plugin_factor(void);

static void *factor(void *failures)
{
    *(int *)failures = plugin_factor();
    return NULL;
}

__attribute__((constructor)) static void wait_for_thread(void)
{
    pthread_t thread;
    int failures = -1;
    if (pthread_create(&thread, NULL, factor, &failures) == 0)
        pthread_join(thread, NULL);
    printf("constructor info=%d\n", failures);
}
