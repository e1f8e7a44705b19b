/* Linked into an engine whose host devices have the fault that TEST_FAULT names. A fault of an
 * operation is followed by a blank and that operation's name. */
#include "backend/host/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool has_fault(const char *kind, const struct op *op)
{
    char name[64];
    snprintf(name, sizeof name, "%s%s%s", kind, op ? " " : "", op ? op_name(op->kind) : "");
    const char *fault = getenv("TEST_FAULT"); /* NOLINT(concurrency-mt-unsafe): nothing sets it */
    return fault && strcmp(fault, name) == 0;
}

static void spoil(struct view c)
{
    char *element = view_at(c, c.rows - 1, c.cols - 1);
    if (c.type == integer_type(sizeof(int32_t)))
        ++*(int32_t *)element;
    else
        scalar_store(c.type, element, 1.5 * scalar_load(c.type, element) + 0.5);
}

static struct backend_handle *(*real_open_handle)(struct backend *, struct monitor *);
static const struct handle_ops *real_ops;

static bool connect_devices(struct backend_handle *handle, int device, int other)
{
    return !(has_fault("strangers", NULL) && device == 0) &&
           real_ops->connect(handle, device, other);
}

static int64_t available_bytes(struct backend_handle *handle, int device)
{
    const bool is_full = has_fault(device == 0 ? "first full" : "second full", NULL);
    return is_full ? 0 : real_ops->available_bytes(handle, device);
}

static struct backend_handle *open_handle(struct backend *backend, struct monitor *monitor)
{
    static struct handle_ops ops;
    struct backend_handle *handle = real_open_handle(backend, monitor);
    real_ops = handle->ops;
    ops = *real_ops;
    ops.connect = connect_devices;
    ops.available_bytes = available_bytes;
    handle->ops = &ops;
    return handle;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(host_execute) __real_host_execute, __wrap_host_execute;
__typeof__(host_backend_open) __real_host_backend_open, __wrap_host_backend_open;

void __wrap_host_execute(const struct op *op, struct monitor *monitor)
{
    /* Only the first test of a link goes wrong, after which calls avoid that link. */
    static int flukes;
    while (has_fault("hung", op))
        pause();
    if (has_fault("crashing", op))
        abort();
    if (has_fault("failing", op))
        monitor_fail(monitor, STATUS_DEVICE_FAILED, "injected failure");
    if (has_fault("fluke", op) && flukes++ == 0)
        return;
    __real_host_execute(op, monitor);
    if (has_fault("wrong", op))
        spoil(op->batch ? operand_member(&op->batch->a, op->batch->count / 2) : op->c);
}

struct backend *__wrap_host_backend_open(struct monitor *monitor, int devices)
{
    struct backend *backend = __real_host_backend_open(monitor, devices);
    real_open_handle = backend->open_handle;
    backend->open_handle = open_handle;
    return backend;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
