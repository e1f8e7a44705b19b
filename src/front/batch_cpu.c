#include "front/batch_cpu.h"

#include "cpu/batch/batch_loop.h"
#include "front/batch_member.h"
#include "front/dispatch.h"
#include "front/native_cpu.h"
#include "luge.h"
#include "model/offload_batch.h"
#include "routine/batch_arguments.h"

static struct batch unfinished(const struct call_record *record, int64_t also_done)
{
    return batch_part(record->batch, record->outcome.finished + also_done, record->batch->count);
}

void batch_run_on_cpu(struct call_record *record, struct caller_state *caller,
                      const void *call_site)
{
    const int threads = offload_batch_threads(record->settings, dispatch_rates(record->settings));
    struct batch rest = unfinished(record, 0);
    int64_t done = 0;
    if (batch_has_empty_members(&rest)) {
        batch_set_info(&rest, 0);
        done = rest.count;
    } else if (batch_suits_lapack(&rest, threads)) {
        done = native_run_in_turn(&rest, record, caller, call_site);
    }
    record_result(record, 0);
    if (done == rest.count)
        return;
    rest = unfinished(record, done);
    record->route = ROUTE_CPU;
    record->threads = batch_loop(&rest, threads);
    if (record->threads == 0) {
        record->outcome.finished += done;
        dispatch_fail(record, LUGE_ERROR_NO_MEMORY);
    }
}
