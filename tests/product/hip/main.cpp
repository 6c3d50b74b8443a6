#include <cstdio>

#include "square.h"

int main() { std::printf("%d\n", square(7)); }
