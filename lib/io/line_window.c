#include "io/line_window.h"

#include "base/text.h"

bool line_window_open(struct line_window *window, struct source *source, struct error *error) {
    struct str start;
    if (!source_view_window(source, 0, &start, error))
        return false;
    window->lines = lines_over(start);
    window->end = start.size - window->lines.rest.size;
    window->lines.rest.size = 0;
    return true;
}

bool line_window_advance(struct line_window *window, struct source *source, struct error *error) {
    size_t unread = window->lines.rest.size;
    uint64_t start = window->end - unread, left = source->size - start;
    struct str view;
    for (uint64_t wanted = unread;;) {
        wanted = MIN(MAX(2 * wanted, SOURCE_WINDOW / 2), left);
        if (!source_view(source, start, wanted, &view, error))
            return false;
        if (view.size == left)
            break;
        const char *last = text_find_last(view, window->lines.ending);
        view.size = last ? (size_t)(last + 1 - view.data) : 0;
        if (view.size > unread)
            break;
    }
    window->lines.rest = view;
    window->end = start + view.size;
    return true;
}
