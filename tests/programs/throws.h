/* What throws.cpp and its library share. */
#include "subject.h"

extern "C" {

void cleans_up();
void dives(int depth, void (*at_bottom)());
void catches_unseen(int depth, void (*at_bottom)(), void (*afterwards)());
}
