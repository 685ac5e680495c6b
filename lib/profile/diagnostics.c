#include "profile/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>

const char *finding_text(enum finding_kind kind) {
#define FINDING_TEXT(constant, text) text,
    static const char *const texts[] = {FINDINGS(FINDING_TEXT)};
    return texts[kind];
}

void remarks_add(struct remarks *remarks, enum remark_level level, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct remark remark = {level, arena_copy(&remarks->text, str_from(text))};
    remarks->failed |= !remark.text || !vec_push(&remarks->general, remark);
}

void remarks_add_filtered(struct remarks *remarks, size_t left_out, size_t functions) {
    remarks_add(remarks, REMARK_PLAIN, "%zu of %zu functions in the original profile are filtered.",
                left_out, functions);
}

void remarks_add_finding(struct remarks *remarks, struct finding finding) {
    remarks->failed |= !vec_push(&remarks->findings, finding);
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

bool remarks_finish(struct remarks *remarks, struct error *error) {
    vec_sort(&remarks->findings, compare_findings);
    struct finding *findings = remarks->findings.items;
    size_t kept = 0;
    for (size_t i = 0; i < remarks->findings.count; i++)
        if (!kept || compare_subjects(&findings[kept - 1], &findings[i]) != 0)
            findings[kept++] = findings[i];
    remarks->findings.count = kept;
    return !remarks->failed || fail_memory(error);
}

void remarks_free(struct remarks *remarks) {
    vec_free(&remarks->findings);
    vec_free(&remarks->general);
    arena_free(&remarks->text);
    remarks->failed = false;
}
