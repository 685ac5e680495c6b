// profmerge order is refused by name.
#include "command.h"
#include "messages.h"

static int run(void *settings, const struct invocation *invocation) {
    (void)settings, (void)invocation;
    say_error("order is not supported");
    return EXIT_FAILURE;
}

const struct command order_command = {
    "order", "", "Not supported", (const struct option_group[]){{0}}, "", 1, .run = run};
