#pragma once

enum { MAX_THREADS = 64, MAX_PARTS = 256 };

typedef void Task(void *argument, int part, int parts);

// Runs every part of a task, on this thread and on up to `threads - 1` others, and returns when all are done.
void run_parts(Task *task, void *argument, int parts, int threads);
