int call_adapter(int argc, char** argv);

int main(int argc, char** argv) { return call_adapter(argc, argv); }
