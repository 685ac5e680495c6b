#include "family/chart.h"

#include "base/escape.h"
#include "ui/ranking.h"
#include "ui/terminal.h"

enum { OTHER_ROWS = 8, FEWEST_BARS = 3, MOST_BARS = 40, PERCENT_WIDTH = 8 };

typedef VEC(uint64_t) total_vec;

// NULL if there is no memory.
static struct chart_row *row_of(struct chart *chart, struct str name) {
    size_t count = chart->rows.count;
    if (count && str_equal(chart->rows.items[count - 1].name, name))
        return &chart->rows.items[count - 1];
    uint32_t id = (uint32_t)count;
    if (chart->is_grouped)
        name.data = arena_copy(&chart->grouped_names, name);
    else
        name.data =
            strset_add(&chart->names, name, &id) ? chart->names.strings.items[id].data : NULL;
    if (!name.data || (id == count && !vec_push(&chart->rows, (struct chart_row){.name = name})))
        return NULL;
    return &chart->rows.items[id];
}

bool chart_add(struct chart *chart, struct str name, uint64_t total, bool is_listed) {
    struct chart_row *row = row_of(chart, name);
    if (!row)
        return false;
    uint64_t sum = saturating_add(row->total, total);
    exact_sum_add(&chart->total, sum - row->total);
    row->total = sum;
    row->listed_total = saturating_add(row->listed_total, is_listed ? total : 0);
    row->is_listed |= is_listed;
    return true;
}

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

static void put_bars(const struct chart *chart, uint64_t bars, int fd, unsigned other_rows,
                     struct buffer *out) {
    struct terminal_size screen = terminal_size(fd);
    struct ranking ranking = {.limit = bars};
    if (!ranking.limit)
        ranking.limit = MIN(MAX(screen.rows, other_rows + FEWEST_BARS) - other_rows, MOST_BARS);
    VEC_FOR (row, &chart->rows)
        if (row->listed_total)
            ranking_offer(&ranking, row->name, row->listed_total);
    ranking_finish(&ranking);
    out->failed |= ranking.failed;

    if (ranking.list.count)
        buffer_put_char(out, '\n');
    unsigned bar_width = screen.columns / 4, used = bar_width + PERCENT_WIDTH + 1;
    VEC_FOR (ranked, &ranking.list) {
        buffer_printf(out, "%6.2f%% ", 100 * (double)ranked->count / exact_sum_value(chart->total));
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

static void put_concentration(const struct chart *chart, const total_vec *totals,
                              struct buffer *out) {
    static const unsigned percents[] = {50, 90, 99};
    struct exact_sum sum = {0};
    for (size_t i = 0, taken = 0; i < COUNT_OF(percents); i++) {
        while (taken < totals->count &&
               exact_sum_value(sum) * 100 < exact_sum_value(chart->total) * percents[i])
            exact_sum_add(&sum, totals->items[taken++]);
        buffer_printf(out, "%u%% of the counts: %zu function%s (%.2f%% of all)\n", percents[i],
                      taken, taken == 1 ? "" : "s",
                      100 * (double)taken / (double)chart->rows.count);
    }
}

// Shares stay those of the whole profile, so a narrowed chart says how much of that it shows.
static void put_selection(const struct chart *chart, struct buffer *out) {
    size_t listed = 0;
    struct exact_sum total = {0};
    VEC_FOR (row, &chart->rows) {
        listed += row->is_listed;
        exact_sum_add(&total, row->listed_total);
    }
    if (listed < chart->rows.count || exact_sum_value(total) < exact_sum_value(chart->total))
        buffer_printf(out, "%zu selected, with %.0f of those counts\n", listed,
                      exact_sum_value(total));
}

static void put_chart(const struct chart *chart, uint64_t bars, int fd, struct buffer *out) {
    total_vec totals = {0};
    VEC_FOR (row, &chart->rows)
        out->failed |= row->total && !vec_push(&totals, row->total);
    vec_sort(&totals, compare_descending);
    buffer_printf(out, "%zu functions, %zu with counts, %.0f counts in all\n", chart->rows.count,
                  totals.count, exact_sum_value(chart->total));
    size_t heading_size = out->size;
    put_selection(chart, out);
    if (totals.count) {
        put_bars(chart, bars, fd, OTHER_ROWS + (out->size > heading_size), out);
        buffer_put_char(out, '\n');
        put_concentration(chart, &totals, out);
    }
    vec_free(&totals);
}

bool chart_draw(const struct chart *chart, uint64_t bars, struct output *output,
                struct error *error) {
    struct buffer out = {0};
    put_chart(chart, bars, output->fd, &out);
    bool ok = output_flush(output, &out, error);
    buffer_free(&out);
    return ok;
}

void chart_free(struct chart *chart) {
    vec_free(&chart->rows);
    arena_free(&chart->grouped_names);
    strset_free(&chart->names);
}
