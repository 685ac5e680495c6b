#include "options/arguments.h"

#include "base/text.h"
#include "io/lines.h"
#include "os/os.h"

#include <errno.h>

enum { MAX_NESTING = 32, MAX_FILES = 100000 };

static bool add_word(struct arguments *arguments, const char *word, unsigned depth,
                     struct error *error);

// Takes one word off the front of `text`, which does not start with white space.
static bool take_word(struct str *text, struct buffer *word) {
    char quote = 0;
    size_t at = 0;
    for (; at < text->size && (quote || !is_space(text->data[at])); at++) {
        char c = text->data[at];
        if (c == '\\' && at + 1 < text->size) {
            c = text->data[++at];
            // As in a shell, a backslash at the end of a line only continues the command.
            if (c == '\r' && at + 1 < text->size && text->data[at + 1] == '\n')
                c = text->data[++at];
            if (c != '\n')
                buffer_put_char(word, c);
        } else if (quote ? c == quote : c == '"' || c == '\'') {
            quote = (char)(quote ? 0 : c);
        } else {
            buffer_put_char(word, c);
        }
    }
    *text = str_skip(*text, at);
    return !quote;
}

static bool add_text(struct arguments *arguments, struct str text, unsigned depth,
                     struct error *error) {
    struct buffer word = {0};
    bool ok = true;
    while (ok && text.size) {
        if (is_space(text.data[0])) {
            text = str_skip(text, 1);
            continue;
        }
        buffer_clear(&word);
        ok = take_word(&text, &word) ||
             fail(error, ERROR_USAGE, "a quote in a response file is not closed, in: %.*s",
                  (int)MIN(word.size, 60), buffer_str(&word).data);
        const char *kept = word.failed ? NULL : arena_copy(&arguments->text, buffer_str(&word));
        if (ok && (word.size || word.failed))
            ok = kept ? add_word(arguments, kept, depth, error) : fail_memory(error);
    }
    buffer_free(&word);
    return ok;
}

static bool add_word(struct arguments *arguments, const char *word, unsigned depth,
                     struct error *error) {
    if (word[0] != '@' || (!os_exists(word + 1) && errno == ENOENT))
        return vec_push(&arguments->words, word) || fail_memory(error);
    if (depth == MAX_NESTING)
        return fail(error, ERROR_USAGE, "%s: response files nest more than %d deep, or in a circle",
                    word + 1, MAX_NESTING);
    if (++arguments->files > MAX_FILES)
        return fail(error, ERROR_USAGE, "%s: more than %d response files are named", word + 1,
                    MAX_FILES);
    struct buffer contents = {0};
    struct lines lines;
    bool ok = lines_load(word + 1, &contents, &lines, error) &&
              add_text(arguments, lines.rest, depth + 1, error);
    buffer_free(&contents);
    return ok;
}

bool arguments_add(struct arguments *arguments, const char *word, struct error *error) {
    return add_word(arguments, word, 0, error);
}

void arguments_free(struct arguments *arguments) {
    vec_free(&arguments->words);
    arena_free(&arguments->text);
}
