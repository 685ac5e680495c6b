// Linked into a copy of the program, this makes a call go wrong as the environment asks:
//
//     FAULT_write=3:28     the third write fails with errno 28
//     FAULT_write=3+:28    so does every later one
//     FAULT_write=3:0      the process stops before the third write, until it gets SIGCONT
//
// `malloc` stands for every allocation, also within libraries, and `tmpfile` for the opening of a
// nameless file. The first fault is announced on standard error.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

// These two faults are named after glibc's symbols.
#ifndef __GLIBC__
#undef open64
#undef pread64
#define __real_open64 __real_open
#define __wrap_open64 __wrap_open
#define __real_pread64 __real_pread
#define __wrap_pread64 __wrap_pread
#endif

// Keep tests/robustness/meson.build's list of wrapped symbols in step.
#define WRAPPED(X)                                                                     \
    X(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size))       \
    X(ssize_t, pread64, (int fd, void *to, size_t size, off_t at), (fd, to, size, at)) \
    X(int, close, (int fd), (fd))                                                      \
    X(int, fsync, (int fd), (fd))                                                      \
    X(int, rename, (const char *from, const char *to), (from, to))                     \
    X(int, linkat, (int here, const char *from, int there, const char *to, int flags), \
      (here, from, there, to, flags))
#define CALLS(X) WRAPPED(X) X(, malloc, , ) X(, open64, , ) X(, tmpfile, , ) X(, pthread_create, , )

// The loader allocates before a sanitizer is ready.
#define EARLY __attribute__((no_sanitize("address")))

struct fault {
    unsigned long first; // 0: never
    bool lasts;
    int number;
    atomic_ulong calls;
};

#define DEFINE_FAULT(type, name, parameters, arguments) static struct fault name##_fault;
CALLS(DEFINE_FAULT)

// A sanitizer allocates in a new thread before the thread's own code runs.
static _Thread_local bool is_spared = true;

static void arm(struct fault *fault, char *setting) {
    if (!setting)
        return;
    fault->first = strtoul(setting, &setting, 10);
    fault->lasts = *setting == '+';
    fault->number = (int)strtol(setting + fault->lasts + 1, NULL, 10);
}

__attribute__((constructor)) static void arm_all(void) {
#define ARM(type, name, parameters, arguments) arm(&name##_fault, getenv("FAULT_" #name));
    CALLS(ARM)
    is_spared = false;
}

#define DECLARE(type, name, parameters, arguments) \
    type __real_##name parameters;                 \
    type __wrap_##name parameters;
WRAPPED(DECLARE)
DECLARE(int, open64, (const char *path, int flags, ...), )
DECLARE(int, pthread_create, (pthread_t *, const pthread_attr_t *, void *(*)(void *), void *), )
DECLARE(int, regcomp, (regex_t *, const char *, int), )

EARLY static bool strikes(struct fault *fault) {
    static const char NOTICE[] = "[fault]\n";
    unsigned long call = fault->first && !is_spared ? ++fault->calls : 0;
    if (!call || call < fault->first || (call > fault->first && !fault->lasts))
        return false;
    if (call == fault->first)
        __real_write(STDERR_FILENO, NOTICE, sizeof NOTICE - 1);
    if (!fault->number)
        raise(SIGSTOP);
    else
        errno = fault->number;
    return fault->number;
}

#define WRAP(type, name, parameters, arguments)                       \
    type __wrap_##name parameters {                                   \
        return strikes(&name##_fault) ? -1 : __real_##name arguments; \
    }
WRAPPED(WRAP)

int __wrap_open64(const char *path, int flags, ...) {
    bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list rest;
    va_start(rest, flags);
    mode_t mode = is_nameless || flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return strikes(is_nameless ? &tmpfile_fault : &open64_fault) ? -1
                                                                 : __real_open64(path, flags, mode);
}

struct start {
    void *(*function)(void *), *argument;
};

static void *start_thread(void *argument) {
    struct start start = *(struct start *)argument;
    free(argument);
    is_spared = false;
    return start.function(start.argument);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument) {
    struct start *start = strikes(&pthread_create_fault) ? NULL : malloc(sizeof *start);
    if (!start)
        return errno;
    *start = (struct start){function, argument};
    int failure = __real_pthread_create(thread, attributes, start_thread, start);
    if (failure)
        free(start);
    return failure;
}

// glibc 2.36 frees twice when an allocation fails in here, so the call fails whole or not at all.
int __wrap_regcomp(regex_t *regex, const char *pattern, int flags) {
    if (strikes(&malloc_fault))
        return REG_ESPACE;
    is_spared = true;
    int status = __real_regcomp(regex, pattern, flags);
    is_spared = false;
    return status;
}

// Defining these replaces them for shared libraries too, which wrapping would not.
#ifndef __GLIBC__
#define OURS(name) __wrap_##name
#define NEXT(name) __real_##name
#elif defined UNDER_ADDRESS_SANITIZER
#define OURS(name) name
#define NEXT(name) __interceptor_##name
#else
#define OURS(name) name
#define NEXT(name) __libc_##name
#endif

#define REPLACE(name, parameters, arguments)                         \
    void *NEXT(name) parameters;                                     \
    void *OURS(name) parameters;                                     \
    EARLY void *OURS(name) parameters {                              \
        return strikes(&malloc_fault) ? NULL : NEXT(name) arguments; \
    }
// NOLINTBEGIN(readability-redundant-declaration)
REPLACE(malloc, (size_t size), (size))
REPLACE(calloc, (size_t nmemb, size_t size), (nmemb, size))
REPLACE(realloc, (void *ptr, size_t size), (ptr, size))
// NOLINTEND(readability-redundant-declaration)
