#include "os/before_main.h"

#include <pthread.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-redundant-declaration):
 * what pthread_cleanup_push expands to, which pthread.h hides under -fexceptions */
void __pthread_register_cancel(__pthread_unwind_buf_t *);
void __pthread_unregister_cancel(__pthread_unwind_buf_t *);

/* No function tells. But glibc gives each thread a place for pthread_exit to return to just before
 * it calls main or the thread's routine, and a new cleanup buffer starts with a link to it. */
bool is_before_main(void)
{
    __pthread_unwind_buf_t buffer = {0};
    __pthread_register_cancel(&buffer);
    const bool has_link = buffer.__pad[0] != NULL;
    __pthread_unregister_cancel(&buffer);
    return !has_link;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-redundant-declaration)
 */
