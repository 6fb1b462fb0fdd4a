// A library with one function, by whose name the adapter tells what kind of Neko it is in.
__attribute__((visibility("default"))) void MARKER(void) {}
