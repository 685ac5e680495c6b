#include "profile/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>

const char *finding_text(enum finding_kind kind) {
#define FINDING_TEXT(constant, text) text,
    static const char *const texts[] = {FINDINGS(FINDING_TEXT)};
    return texts[kind];
}

void diagnostics_add(struct diagnostics *diagnostics, enum diagnostic_level level,
                     const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct diagnostic diagnostic = {level, arena_copy(&diagnostics->text, str_from(text))};
    diagnostics->failed |= !diagnostic.text || !vec_push(&diagnostics->general, diagnostic);
}

void diagnostics_add_filtered(struct diagnostics *diagnostics, size_t left_out, size_t functions) {
    diagnostics_add(diagnostics, DIAGNOSTIC_PLAIN,
                    "%zu of %zu functions in the original profile are filtered.", left_out,
                    functions);
}

void diagnostics_add_finding(struct diagnostics *diagnostics, struct finding finding) {
    diagnostics->failed |= !vec_push(&diagnostics->findings, finding);
}

static int compare_subjects(const struct finding *a, const struct finding *b) {
    int order = str_compare(a->function, b->function);
    return order ? order : COMPARE(a->kind, b->kind);
}

static int compare_findings(const void *left, const void *right) {
    const struct finding *a = left, *b = right;
    int order = compare_subjects(a, b);
    return order ? order : COMPARE(a->input, b->input);
}

bool diagnostics_finish(struct diagnostics *diagnostics, struct error *error) {
    vec_sort(&diagnostics->findings, compare_findings);
    struct finding *findings = diagnostics->findings.items;
    size_t kept = 0;
    for (size_t i = 0; i < diagnostics->findings.count; i++)
        if (!kept || compare_subjects(&findings[kept - 1], &findings[i]) != 0)
            findings[kept++] = findings[i];
    diagnostics->findings.count = kept;
    return !diagnostics->failed || fail_memory(error);
}

void diagnostics_free(struct diagnostics *diagnostics) {
    vec_free(&diagnostics->findings);
    vec_free(&diagnostics->general);
    arena_free(&diagnostics->text);
    diagnostics->failed = false;
}
