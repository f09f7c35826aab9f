// Compiled once for each tool, with TOOL naming it.
#include "common/tool.h"

int main(int argc, char **argv) {
    return tool_main(&TOOL, argc, argv);
}
