// Response files. One that could name another is passed over, so that no stray file is opened.
#include "fuzz.h"
#include "options/arguments.h"

#include <stdio.h>

static bool parse(struct str text, struct arguments *arguments) {
    char word[64];
    struct error error;
    snprintf(word, sizeof word, "@%s", trial_file(text));
    return arguments_add(arguments, word, &error);
}

static void read_back(const word_vec *words) {
    struct buffer text = {0};
    VEC_FOR (word, words) {
        buffer_put_char(&text, '"');
        for (const char *at = *word; *at; at++) {
            if (*at == '"' || *at == '\\')
                buffer_put_char(&text, '\\');
            buffer_put_char(&text, *at);
        }
        buffer_put_text(&text, "\"\r\n");
    }
    struct arguments again = {0};
    require(parse(buffer_str(&text), &again) && again.words.count == words->count);
    for (size_t i = 0; i < words->count; i++)
        require(strcmp(again.words.items[i], words->items[i]) == 0);
    arguments_free(&again);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arguments arguments = {0};
    if (!memchr(data, '@', size) && parse((struct str){(const char *)data, size}, &arguments))
        read_back(&arguments.words);
    arguments_free(&arguments);
    return 0;
}
