/* Reading XML with expat, and JSON with jansson. */
#include "document.h"

#include <expat.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64 };

typedef struct element {
    json_t *node;
    RT_ARRAY(char) text;
} element;

typedef struct reader {
    rt_heap *heap;
    XML_Parser parser;
    json_t *root;
    element open[DEEPEST];
    unsigned depth;
} reader;

static void release(void *resource)
{
    reader *in = resource;
    json_decref(in->root);
    XML_ParserFree(in->parser);
}

static void open_element(void *context, const char *tag, const char **attributes)
{
    reader *in = context;
    if (in->depth == DEEPEST) {
        XML_StopParser(in->parser, false);
        return;
    }
    json_t *node = json_object();
    for (; *attributes; attributes += 2)
        json_object_set_new(node, attributes[0], json_string(attributes[1]));
    json_object_set_new(node, "tag", json_string(tag));
    json_object_set_new(node, "children", json_array());
    if (in->depth)
        json_array_append_new(json_object_get(in->open[in->depth - 1].node, "children"), node);
    else
        in->root = node;
    in->open[in->depth].node = node;
    in->open[in->depth++].text.count = 0;
}

static void add_text(void *context, const char *text, int length)
{
    reader *in = context;
    for (int i = 0; i < length; i++)
        *RT_PUSH(in->heap, in->open[in->depth - 1].text) = text[i];
}

static void close_element(void *context, const char *tag)
{
    reader *in = context;
    const element *last = &in->open[--in->depth];
    (void)tag;
    if (last->text.count)
        json_object_set_new(last->node, "text", json_stringn(last->text.items, last->text.count));
}

static const char *past_mark(const rt_file *file)
{
    const char *text = (const char *)file->bytes;
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return text;
}

/* After any byte-order mark and blanks. */
static char first_letter(const rt_file *file)
{
    return past_mark(file)[strspn(past_mark(file), " \t\r\n")];
}

const json_t *art_read_document(rt_heap *heap, const rt_file *file, rt_error *error)
{
    reader *in = rt_alloc_resource(heap, sizeof *in, release);
    in->heap = heap;
    if (first_letter(file) == '{') {
        json_error_t why;
        if (!(in->root = json_loads(past_mark(file), 0, &why)))
            rt_set_error(error, "%s:%d: %s", file->path, why.line, why.text);
        return in->root;
    }
    in->parser = XML_ParserCreate(NULL);
    XML_SetUserData(in->parser, in);
    XML_SetElementHandler(in->parser, open_element, close_element);
    XML_SetCharacterDataHandler(in->parser, add_text);
    if (XML_Parse(in->parser, (const char *)file->bytes, (int)file->size, true) == XML_STATUS_OK)
        return in->root;
    rt_set_error(error, "%s:%lu: it is not Tiled's XML, or its JSON in UTF-8: %s", file->path,
                 (unsigned long)XML_GetCurrentLineNumber(in->parser),
                 XML_ErrorString(XML_GetErrorCode(in->parser)));
    return NULL;
}

const char *art_text(const json_t *node, const char *key)
{
    const char *text = json_string_value(json_object_get(node, key));
    return text ? text : "";
}

double art_number(const json_t *node, const char *key, double absent)
{
    const json_t *value = json_object_get(node, key);
    if (!value)
        return absent;
    if (json_is_boolean(value))
        return json_is_true(value);
    if (json_is_number(value))
        return json_number_value(value);
    char *end;
    const char *text = art_text(node, key);
    double number = strtod(text, &end);
    return *text && !*end ? number : NAN;
}

const json_t *art_child(const json_t *node, const char *tag)
{
    const json_t *children = json_object_get(node, "children");
    for (size_t i = 0; i < json_array_size(children); i++)
        if (strcmp(art_text(json_array_get(children, i), "tag"), tag) == 0)
            return json_array_get(children, i);
    return NULL;
}
