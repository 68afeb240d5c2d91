#include "io/settings_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "engine/runtime/host_memory.h"

enum { MAX_BYTES = 1 << 20, MAX_DEPTH = 8, KEY_SIZE = 256 };

typedef struct {
    gmine_context *context;
    const char *path;
    unsigned char *bytes;
    size_t length;
    settings_receiver receive;
    void *user;
    yaml_parser_t parser;
    yaml_event_t event; /* The one in hand. */
    char key[KEY_SIZE];
} settings_reader;

static gmine_status refuse(const settings_reader *reader, gmine_status status, size_t line, const char *cause)
{
    return SET_ERROR(reader->context, status, "%s, line %zu: %s", reader->path, line, cause);
}

static gmine_status refuse_event(const settings_reader *reader, const char *cause)
{
    return refuse(reader, GMINE_ERROR_INPUT, reader->event.start_mark.line + 1, cause);
}

static gmine_status out_of_memory(const settings_reader *reader)
{
    return SET_ERROR(reader->context, GMINE_ERROR_MEMORY, "out of memory while reading %s", reader->path);
}

static gmine_status refuse_syntax(const settings_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR) {
        return out_of_memory(reader);
    }
    size_t line = parser->problem_mark.line + 1;
    const char *advice = "";
    if (parser->error == YAML_READER_ERROR) {
        /* libyaml gives only the offset of a bad byte. */
        for (size_t i = 0; i < parser->problem_offset && i < reader->length; i++) {
            line += reader->bytes[i] == '\n';
        }
        advice = "; save the file as UTF-8 text";
    } else if (memmem(reader->bytes, reader->length, "\n\t", 2)) {
        advice = "; YAML is indented with spaces, not tabs";
    }
    context_set_message(reader->context, "this is not YAML: %s%s", parser->problem, advice);
    return refuse(reader, GMINE_ERROR_INPUT, line, reader->context->error);
}

/* The buffer is outside the host budget, which this very file may be about to raise. */
static gmine_status read_bytes(settings_reader *reader)
{
    reader->bytes = allocation_must_fail(reader->context) ? NULL : malloc(MAX_BYTES + 1);
    if (!reader->bytes) {
        return out_of_memory(reader);
    }
    FILE *file = fopen(reader->path, "re");
    reader->length = file ? fread(reader->bytes, 1, MAX_BYTES + 1, file) : 0;
    int cause = !file || ferror(file) ? errno : 0;
    if (file) {
        (void)fclose(file);
    }
    if (cause) {
        char text[128];
        return SET_ERROR(reader->context, GMINE_ERROR_INPUT, "cannot read %s: %s", reader->path,
                         strerror_r(cause, text, sizeof text));
    }
    if (reader->length > MAX_BYTES) {
        return SET_ERROR(reader->context, GMINE_ERROR_INPUT,
                         "%s is larger than 1 MiB, the limit for settings", reader->path);
    }
    return GMINE_OK;
}

static gmine_status start_parser(settings_reader *reader)
{
    yaml_parser_delete(&reader->parser);
    if (!yaml_parser_initialize(&reader->parser)) {
        reader->parser = (yaml_parser_t){0};
        return out_of_memory(reader);
    }
    yaml_parser_set_input_string(&reader->parser, reader->bytes, reader->length);
    return GMINE_OK;
}

/* A pass over the tokens alone, because libyaml takes quadratic time over deep nesting and many %TAGs. */
static gmine_status check_limits(settings_reader *reader)
{
    RETURN_IF_FAILED(start_parser(reader));
    for (int depth = 0;;) {
        yaml_token_t token;
        if (!yaml_parser_scan(&reader->parser, &token)) {
            return refuse_syntax(reader);
        }
        yaml_token_type_t type = token.type;
        size_t line = token.start_mark.line + 1;
        yaml_token_delete(&token);
        switch (type) {
        case YAML_BLOCK_MAPPING_START_TOKEN:
        case YAML_BLOCK_SEQUENCE_START_TOKEN:
        case YAML_FLOW_MAPPING_START_TOKEN:
        case YAML_FLOW_SEQUENCE_START_TOKEN:
            if (++depth > MAX_DEPTH) {
                return refuse(reader, GMINE_ERROR_INPUT, line, "nested deeper than the limit of 8 levels");
            }
            break;
        case YAML_BLOCK_END_TOKEN:
        case YAML_FLOW_MAPPING_END_TOKEN:
        case YAML_FLOW_SEQUENCE_END_TOKEN:
            depth -= depth > 0;
            break;
        case YAML_ALIAS_TOKEN:
            return refuse(reader, GMINE_ERROR_INPUT, line,
                          "YAML aliases are not supported; write the value out");
        case YAML_TAG_DIRECTIVE_TOKEN:
            return refuse(reader, GMINE_ERROR_INPUT, line, "%TAG directives are not supported");
        case YAML_STREAM_END_TOKEN:
            return GMINE_OK;
        default:
            break;
        }
    }
}

static gmine_status next_event(settings_reader *reader)
{
    yaml_event_t *event = &reader->event;
    yaml_event_delete(event);
    if (!yaml_parser_parse(&reader->parser, event)) {
        return refuse_syntax(reader);
    }
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        return refuse_event(reader, "no setting takes a list; write `key: value`");
    }
    if (event->type == YAML_SCALAR_EVENT && memchr(event->data.scalar.value, 0, event->data.scalar.length)) {
        return refuse_event(reader, "a key or value holds a NUL character");
    }
    return GMINE_OK;
}

/* NULL if the event in hand is no scalar. */
static const char *event_text(const settings_reader *reader)
{
    return reader->event.type == YAML_SCALAR_EVENT ? (const char *)reader->event.data.scalar.value : NULL;
}

/* Starts with a mapping's first key in hand, and stops at its end. The section's key fills `prefix` bytes. */
static gmine_status read_keys(settings_reader *reader, size_t prefix)
{
    while (reader->event.type != YAML_MAPPING_END_EVENT) {
        const char *name = event_text(reader);
        if (!name || !*name || prefix + strlen(name) + 2 > KEY_SIZE) {
            return refuse_event(reader, "a key must be a short word");
        }
        stpcpy(stpcpy(reader->key + prefix, prefix ? "." : ""), name);
        settings_entry entry = {.key = reader->key, .line = reader->event.start_mark.line + 1};
        RETURN_IF_FAILED(next_event(reader));
        entry.value = event_text(reader);
        if (!entry.value) {
            RETURN_IF_FAILED(next_event(reader));
            entry.has_keys = reader->event.type != YAML_MAPPING_END_EVENT;
        }
        gmine_status status = reader->receive(reader->user, &entry);
        if (status != GMINE_OK) {
            return refuse(reader, status, entry.line, reader->context->error);
        }
        if (entry.has_keys) {
            RETURN_IF_FAILED(read_keys(reader, strlen(reader->key)));
        }
        RETURN_IF_FAILED(next_event(reader));
    }
    return GMINE_OK;
}

static gmine_status read_documents(settings_reader *reader)
{
    RETURN_IF_FAILED(start_parser(reader));
    bool has_settings = false;
    while (reader->event.type != YAML_STREAM_END_EVENT) {
        RETURN_IF_FAILED(next_event(reader));
        const char *text = event_text(reader);
        if (text && *text) {
            return refuse_event(reader, "expected `key: value`, with a space after the colon");
        }
        if (reader->event.type == YAML_MAPPING_START_EVENT) {
            if (has_settings) {
                return refuse_event(reader, "a second YAML document starts here; settings take one");
            }
            has_settings = true;
            RETURN_IF_FAILED(next_event(reader));
            RETURN_IF_FAILED(read_keys(reader, 0));
        }
    }
    return GMINE_OK;
}

gmine_status settings_file_read(gmine_context *context, const char *path, settings_receiver receive,
                                void *user)
{
    settings_reader reader = {.context = context, .path = path, .receive = receive, .user = user};
    gmine_status status = GMINE_OK;
    TRY(read_bytes(&reader));
    TRY(check_limits(&reader));
    TRY(read_documents(&reader));
done:
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    free(reader.bytes);
    return status;
}
