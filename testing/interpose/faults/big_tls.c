/* Preloaded, it is part of every thread's static thread-local data. */
__attribute__((visibility("default"))) _Thread_local char big_tls[12 << 20];
