// A shared library and its user, each of which calls into the other through pointers.
#pragma once

typedef int step(int);

int library_public(int value);
step *library_private_step(void);
int library_apply(step *callback, int value);
