// One screen: the hottest functions as bars, and how few functions hold most of the counts.
#include "base/escape.h"
#include "outline_load.h"
#include "ranking.h"
#include "show.h"
#include "terminal.h"

enum { OTHER_ROWS = 8, FEWEST_BARS = 3, MOST_BARS = 40, PERCENT_WIDTH = 8 };

// Shortens in the middle, since mangled names differ at both ends. No character has more columns
// than bytes.
static void put_name(struct buffer *out, struct str name, size_t width) {
    struct buffer escaped = {0};
    buffer_put_escaped(&escaped, name);
    name = buffer_str(&escaped);
    if (name.size <= width || width < 5) {
        buffer_put(out, name);
    } else {
        size_t head = (width - 3) / 2, tail = name.size - (width - 3 - head);
        while (head && !utf8_length(str_skip(name, head)))
            head--;
        while (tail < name.size && !utf8_length(str_skip(name, tail)))
            tail++;
        buffer_put(out, (struct str){name.data, head});
        buffer_put_text(out, "...");
        buffer_put(out, str_skip(name, tail));
    }
    buffer_put_char(out, '\n');
    out->failed |= escaped.failed;
    buffer_free(&escaped);
}

static void put_bars(const struct showing *showing, const struct outline *outline,
                     struct buffer *out) {
    int fd = showing->output->fd;
    struct terminal_size screen = terminal_size(fd);
    struct ranking ranking = {.limit = showing->settings->top_count};
    if (!ranking.limit)
        ranking.limit = MIN(MAX(screen.rows, OTHER_ROWS + FEWEST_BARS) - OTHER_ROWS, MOST_BARS);
    VEC_FOR (function, &outline->functions)
        if (function->total)
            ranking_offer(&ranking, function->name, function->total);
    ranking_finish(&ranking);
    out->failed |= ranking.failed;

    unsigned bar_width = screen.columns / 4, used = bar_width + PERCENT_WIDTH + 1;
    VEC_FOR (ranked, &ranking.list) {
        buffer_printf(out, "%6.2f%% ",
                      100 * (double)ranked->count / exact_sum_value(outline->total));
        terminal_put_bar(out, (double)ranked->count / (double)ranking.list.items[0].count,
                         bar_width, terminal_wants_colour(fd));
        buffer_put_char(out, ' ');
        put_name(out, ranked->name, screen.columns - MIN(used, screen.columns));
    }
    ranking_free(&ranking);
}

static int compare_descending(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

static void put_concentration(const struct outline *outline, const count_vec *totals,
                              struct buffer *out) {
    static const unsigned percents[] = {50, 90, 99};
    struct exact_sum sum = {0};
    for (size_t i = 0, taken = 0; i < COUNT_OF(percents); i++) {
        while (taken < totals->count &&
               exact_sum_value(sum) * 100 < exact_sum_value(outline->total) * percents[i])
            exact_sum_add(&sum, totals->items[taken++]);
        buffer_printf(out, "%u%% of the counts: %zu function%s (%.2f%% of all)\n", percents[i],
                      taken, taken == 1 ? "" : "s",
                      100 * (double)taken / (double)outline->functions.count);
    }
}

static void put_chart(const struct showing *showing, const struct outline *outline,
                      struct buffer *out) {
    count_vec totals = {0};
    VEC_FOR (function, &outline->functions)
        out->failed |= function->total && !vec_push(&totals, function->total);
    vec_sort(&totals, compare_descending);
    buffer_printf(out, "%zu functions, %zu with counts, %.0f counts in all\n",
                  outline->functions.count, totals.count, exact_sum_value(outline->total));
    if (totals.count) {
        buffer_put_char(out, '\n');
        put_bars(showing, outline, out);
        buffer_put_char(out, '\n');
        put_concentration(outline, &totals, out);
    }
    vec_free(&totals);
}

bool show_chart(const struct showing *showing, struct error *error) {
    struct loaded loaded = {0};
    struct buffer out = {0};
    bool ok = outline_load(&loaded, showing->path, showing->settings->family, error);
    if (ok)
        put_chart(showing, &loaded.outline, &out);
    ok = ok && output_flush(showing->output, &out, error);
    buffer_free(&out);
    loaded_free(&loaded);
    return ok;
}
