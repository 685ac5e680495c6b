// Turns errors and texts into what the public header promises.
#pragma once

#include "base/error.h"
#include "base/strset.h"
#include "profmerge.h"

enum profmerge_status status_of_kind(enum error_kind kind);

// Both fill in `out`, unless it is NULL, and return its status.
enum profmerge_status status_report(struct profmerge_error *out, enum profmerge_status status,
                                    const char *text);

static inline enum profmerge_status status_of(bool ok, const struct error *error,
                                              struct profmerge_error *out) {
    return ok ? PROFMERGE_OK : status_report(out, status_of_kind(error->kind), error->text);
}

// Joins the parts with ": " and escapes them. NULL if there is no memory.
const char *message_keep(struct strset *messages, const struct str *parts, size_t count);
