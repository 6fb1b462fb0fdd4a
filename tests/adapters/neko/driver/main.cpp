int run_scene(int argc, char** argv);

int main(int argc, char** argv) { return run_scene(argc, argv); }
