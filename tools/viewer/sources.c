/* Source text, with the time and the counts of its lines. */
#include "base/document.h"
#include "viewer/viewer.h"

static char *join_lines(GBytes *bytes)
{
    g_autoptr(Document) document = document_new(bytes);
    GString *text = g_string_new(NULL);
    for (int number = 1; number <= document_length(document); number++) {
        g_autofree char *line = document_line(document, number, false);
        g_string_append(g_string_append(text, number > 1 ? "\n" : ""), line);
    }
    return g_string_free(text, FALSE);
}

static void add_files(Pack *pack, const Profile *profile, bool with_text)
{
    g_autofree GBytes **texts = g_new0(GBytes *, profile->sources->len + 1);
    for (int i = 0; with_text && i < profile_count(profile, texts); i++)
        texts[profile_text(profile, i)->source] = profile_text(profile, i)->bytes;
    Node *files = pack_array(pack->root, "sources");
    for (int i = 0; i < profile_count(profile, sources); i++) {
        Node *file = pack_object(files, NULL);
        g_autofree char *text = texts[i] ? join_lines(texts[i]) : NULL;
        pack_text(file, "path", profile_source(profile, i)->path);
        pack_text(file, "remark",
                  with_text ? profile_source(profile, i)->remark : "was left out by --no-source");
        pack_text(file, "text", text);
    }
}

void viewer_add_sources(Pack *pack, const Profile *profile, bool with_text)
{
    add_files(pack, profile, with_text);
    Sheet *lines = sheet_new("source line fn self count", NULL, NULL),
          *branches = sheet_new("source line taken", NULL, NULL);
    for (int i = 0; i < profile_count(profile, lines); i++) {
        const struct line *line = profile_line(profile, i);
        if (line->source != NONE)
            SHEET_ADD(lines, line->source, line->line, line->function, line->ns,
                      line->line_count == NONE
                          ? UNKNOWN
                          : profile_line_count(profile, line->line_count)->count);
    }
    for (int i = 0; i < profile_count(profile, branches); i++) {
        const struct line_count *count =
            profile_line_count(profile, profile_branch(profile, i)->line_count);
        SHEET_ADD(branches, count->source, count->line, profile_branch(profile, i)->taken);
    }
    pack_sheet(pack, pack->root, "lines", lines);
    pack_sheet(pack, pack->root, "branches", branches);
}
