#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

/* With all that is in it, as far as it can. Follows no links. */
void folder_remove(const char *path);

#endif
