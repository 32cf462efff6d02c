#include "base/hash.h"

#include <string.h>

static guint64 secret;

__attribute__((constructor)) static void choose_secret(void)
{
    secret = (guint64)g_random_int() << 32 | g_random_int();
}

static guint64 mix(guint64 word)
{
    unsigned __int128 product = (unsigned __int128)(word ^ secret) * 0x9e3779b97f4a7c15U;
    return (guint64)product ^ (guint64)(product >> 64);
}

guint hash_word(gconstpointer word)
{
    return (guint)mix(GPOINTER_TO_SIZE(word));
}

guint hash_text(gconstpointer text)
{
    guint64 hash = 0;
    for (size_t at = 0, length = strlen(text); at < length; at += sizeof hash) {
        guint64 word = 0;
        memcpy(&word, (const char *)text + at, MIN(length - at, sizeof word));
        hash = mix(hash ^ word);
    }
    return (guint)hash;
}

GHashTable *hash_text_table_new(void)
{
    return g_hash_table_new_full(hash_text, g_str_equal, g_free, NULL);
}
