#include "merge_stats.h"

#include "base/clock.h"
#include "os/os.h"
#include "ui/messages.h"

#include <inttypes.h>

void stopwatch_lap(struct stopwatch *stopwatch, enum phase phase) {
    double now = clock_seconds();
    stopwatch->seconds[phase] += now - stopwatch->lap_start;
    stopwatch->lap_start = now;
}

void say_stats(const struct merger *merger, const struct stopwatch *stopwatch) {
    struct stats stats = merger_stats(merger);
#define SAY_STAT(name, label) say_plain("%-16s %12" PRIu64, label, stats.name);
    STATS(SAY_STAT)
    say_plain("%-16s %12u", "threads", pool_threads(merger_pool(merger)));
#define SAY_PHASE(constant, label) \
    say_plain("%-16s %12.2f ms", label, 1e3 * stopwatch->seconds[constant]);
    PHASES(SAY_PHASE)
    say_plain("%-16s %12.2f ms", "write calls", 1e3 * stopwatch->write_calls);
    // What more threads could not shorten: all outside parallel loops, and all under a lock.
    double serial =
               (double)stats.exclusive_nanoseconds / 1e9 - pool_loop_seconds(merger_pool(merger)),
           total = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        total += stopwatch->seconds[phase];
    say_plain("%-16s %12.2f ms", "on one thread", 1e3 * (total + serial));
    say_plain("%-16s %12.2f ms", "total", 1e3 * total);
    uint64_t peak;
    if (os_peak_memory(&peak))
        say_plain("%-16s %12.1f MiB", "peak memory", (double)peak / (1 << 20));
}
