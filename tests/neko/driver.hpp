#pragma once

// Calls the adapter as Neko's library does. It takes the program's arguments, and gives its status.
[[gnu::visibility("default")]] int call_adapter(int argc, char** argv);
