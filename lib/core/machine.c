#include "core/machine.h"

#include "core/params.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// Address space that the program, its libraries and its thread stacks take before any terrain does.
static const double PROCESS_OVERHEAD = 96e6;

trn_isa trn_machine_isa(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw"))
        return TRN_AVX512;
    if (__builtin_cpu_supports("avx2"))
        return TRN_AVX2;
#endif
    return TRN_BASE;
}

int trn_allowed_isa(void) {
#ifdef TRN_ONLY_ISA
    const char *name = TRN_ONLY_ISA;
#else
    const char *name = getenv("TERRANE_ISA");
#endif
    return name && *name ? (int)trn_min(trn_machine_isa(), trn_choice_index("base|avx2|avx512", name))
                         : (int)trn_machine_isa();
}

const char *trn_isa_name(trn_isa isa) {
    static const char *const names[] = {"base", "avx2", "avx512"};
    return names[isa];
}

// The first number in a file, divided by the second if there is one. "max", -1 and a missing file mean no limit.
static double read_limit(const char *root, const char *group, const char *name) {
    char path[PATH_MAX + 128], line[128] = "";
    snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    bool read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    char *rest;
    double limit = strtod(line, &rest), period = strtod(rest, NULL);
    if (!read || limit <= 0)
        return INFINITY;
    return period > 0 ? limit / period : limit;
}

// The tightest limit on this process's group and its ancestors. `controller` is ":memory:" or, for version 2, "::".
static double cgroup_limit(const char *controller, const char *root, const char *name) {
    double limit = read_limit(root, "", name);
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return limit;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *group = strstr(line, controller);
        if (!group)
            continue;
        group += strlen(controller);
        group[strcspn(group, "\n")] = '\0';
        for (char *slash; (slash = strrchr(group, '/')); *slash = '\0')
            limit = fmin(limit, read_limit(root, group, name));
    }
    fclose(file);
    return limit;
}

int trn_machine_threads(void) {
    double threads = fmin(omp_get_max_threads(), TRN_MAX_THREADS);
    if (getenv("OMP_NUM_THREADS"))
        return (int)threads;
    threads = fmin(threads, ceil(cgroup_limit("::", "/sys/fs/cgroup", "cpu.max")));
    double period = read_limit("/sys/fs/cgroup/cpu", "", "cpu.cfs_period_us");
    if (isfinite(period))
        threads = fmin(threads, ceil(cgroup_limit(":cpu,cpuacct:", "/sys/fs/cgroup/cpu", "cpu.cfs_quota_us") / period));
    return (int)fmax(threads, 1);
}

size_t trn_machine_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, cgroup_limit("::", "/sys/fs/cgroup", "memory.max"));
    bytes = fmin(bytes, cgroup_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"));
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    for (int i = 0; i < TRN_COUNT(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            bytes = fmin(bytes, fmax((double)limit.rlim_cur - PROCESS_OVERHEAD, (double)limit.rlim_cur / 4));
    }
    return (size_t)bytes;
}

double trn_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
