#include "device/monitor.h"

#include <stdarg.h>
#include <stdio.h>

void monitor_fail(struct monitor *monitor, enum status status, const char *format, ...)
{
    enum status healthy = STATUS_OK;
    if (!atomic_compare_exchange_strong(&monitor->status, &healthy, status))
        return;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(monitor->detail, sizeof monitor->detail, format, arguments);
    va_end(arguments);
}
