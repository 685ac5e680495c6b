// Makes the program that it is linked into call exported.rs before main.
unsigned rust_step(unsigned state);

__attribute__((constructor)) void call_rust(void) {
    for (unsigned state = 0; state < 3000; state++)
        rust_step(state);
}
