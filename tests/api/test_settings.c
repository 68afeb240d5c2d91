#include "tests/api/api_testing.h"

enum { MEBIBYTE = 1 << 20 };

static gmine_status load_bytes(gmine_context *context, const char *bytes, size_t length)
{
    char path[] = "settings-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(file < 0 ? -1 : write(file, bytes, length), length);
    assert_int_equal(file < 0 ? -1 : close(file), 0);
    gmine_status status = gmine_context_load_config(context, path);
    assert_int_equal(unlink(path), 0);
    return status;
}

static gmine_status load_text(gmine_context *context, const char *text)
{
    return load_bytes(context, text, strlen(text));
}

static void write_config(gmine_context *context, char text[WRITTEN_SIZE])
{
    FILE *stream = stream_into(text);
    assert_int_equal(gmine_context_write_config(context, stream), GMINE_OK);
    assert_int_equal(fclose(stream), 0);
}

static void every_key_reaches_its_field(void **state)
{
    gmine_context *context = *state;
    assert_int_equal(load_text(context,
                               "device: cuda:3\nthreads: 5\nstrategy: plan\nmemory:\n  mode: combined\n"
                               "  device_budget: 512MiB\n  host_budget: 8GB\n  device_share: 0.25\n"
                               "  batch: 33\n"),
                     GMINE_OK);
    const context_settings *settings = &context->settings;
    assert_true(settings->device == DEVICE_CUDA && settings->device_index == 3 && settings->threads == 5);
    assert_true(settings->strategy == STRATEGY_PLAN && settings->mode == MEMORY_COMBINED &&
                settings->batch == 33);
    assert_true(settings->device_budget == 512 << 20 && settings->host_budget == 8000000000);
    assert_true(settings->has_device_share && settings->device_share == 0.25);
}

static void written_settings_read_back(void **state)
{
    static const struct {
        const char *key, *value, *line;
    } cases[] = {
        {"device", "CUDA:2", "device: cuda:2 "},
        {"device", "cuda", "device: cuda "},
        {"threads", "1024", "\nthreads: 1024 "},
        {"threads", "Auto", "\nthreads: auto "},
        {"Memory.Mode", "Zero_Copy", "\nmemory:\n  mode: zero-copy "},
        {"memory.device-budget", "1.5 gib", "\n  device_budget: 1536MiB "},
        {"memory.device_budget", "8G", "\n  device_budget: 8GiB "},
        {"memory.device_budget", "8gb", "\n  device_budget: 8GB "},
        {"memory.host_budget", "9007199254740991", "\n  host_budget: 9007199254740991 "},
        {"memory.device_share", "0", "\n  device_share: 0.0 "},
        {"memory.device_share", ".1", "\n  device_share: 0.1 "},
        {"memory.device_share", "1", "\n  device_share: 1.0 "},
        {"memory.device_share", "0.6666666666666666", "\n  device_share: 0.6666666666666666 "},
        {"memory.device_share", "0.30000000000000004", "\n  device_share: 0.30000000000000004 "},
        {"memory.device_share", "1e-20", "\n  device_share: 1e-20 "},
        {"memory.batch", "4294967296", "\n  batch: 4294967296 "},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        char text[WRITTEN_SIZE] = "";
        assert_int_equal(gmine_context_set(*state, cases[i].key, cases[i].value), GMINE_OK);
        write_config(*state, text);
        assert_holds(text, cases[i].line);

        gmine_context *other = NULL;
        char again[WRITTEN_SIZE] = "";
        assert_int_equal(gmine_context_create(&other), GMINE_OK);
        assert_int_equal(load_text(other, text), GMINE_OK);
        write_config(other, again);
        assert_string_equal(again, text);
        gmine_context_free(other);
    }
}

static void wrong_settings_name_the_nearest_choice(void **state)
{
    static const struct {
        const char *key, *value, *message;
    } cases[] = {
        {"devcie", "cpu", "unknown setting 'devcie'; did you mean 'device'?"},
        {"mode", "gpu", "did you mean 'memory.mode'?"},
        {"memory.threads", "2", "did you mean 'threads'?"},
        {"colour", "red", "expected device, threads, strategy, tensor_cores, memory.mode,"},
        {"size", "3", "unknown setting"},
        {"device", "gpu", "did you mean 'cuda'?"},
        {"device", "cuda:", "is not auto, cpu, cuda or cuda:N"},
        {"device", "cuda:-1", "is not auto, cpu"},
        {"device", "cuda:4294967296", "is not auto, cpu"},
        {"memory.mode", "combind", "did you mean 'combined'?"},
        {"memory.mode", "zerocopy", "did you mean 'zero-copy'?"},
        {"threads", "atuo", "did you mean 'auto'?"},
        {"threads", "0", "from 1 to 1024"},
        {"threads", "1025", "from 1 to 1024"},
        {"threads", "2.5", "from 1 to 1024"},
        {"memory.host_budget", "0", "such as 512MiB"},
        {"memory.host_budget", "-1GB", "such as 512MiB"},
        {"memory.host_budget", "8 gigs", "such as 512MiB"},
        {"memory.host_budget", "99999999TiB", "such as 512MiB"},
        {"memory.device_share", "1.01", "from 0 to 1"},
        {"memory.device_share", "nan", "from 0 to 1"},
        {"memory.batch", "", "is not auto"},
    };
    char before[WRITTEN_SIZE] = "";
    char after[WRITTEN_SIZE] = "";
    write_config(*state, before);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        gmine_status status = gmine_context_set(*state, cases[i].key, cases[i].value);
        assert_fails(*state, status, GMINE_ERROR_ARGUMENT, cases[i].message);
    }
    write_config(*state, after);
    assert_string_equal(after, before);
}

static void files_as_people_save_them_agree(void **state)
{
    static const char *const files[] = {
        "\xef\xbb\xbfthreads: 3\r\nmemory:\r\n  mode: zero-copy\r\n",
        "Threads: 3\nMEMORY:\n    Mode: ZERO_COPY",
        "# mine\n---\n\nthreads: '3'  # three\n\nmemory.mode: \"zero-copy\"\n...\n",
        "{\"threads\": 3, \"memory\": {\"mode\": \"zero-copy\"}}",
        "threads: 3\rmemory:\r  mode: zero-copy\r---\r",
        "memory:\n  # batch: 4\nthreads: 3\nmemory.mode: zero-copy\n",
    };
    gmine_context *context = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        context->settings = (context_settings){0};
        assert_int_equal(load_text(context, files[i]), GMINE_OK);
        assert_true(context->settings.threads == 3 && context->settings.mode == MEMORY_ZERO_COPY);
    }
    static const char utf16[] = "\xff\xfet\0h\0r\0e\0a\0d\0s\0:\0 \0007\0\r\0\n\0";
    assert_int_equal(load_bytes(context, utf16, sizeof utf16 - 1), GMINE_OK);
    assert_int_equal(load_text(context, ""), GMINE_OK);
    assert_int_equal(load_text(context, "# nothing\nmemory: {}\n"), GMINE_OK);
    assert_int_equal(context->settings.threads, 7);
}

static void wrong_files_give_line_and_cause_and_change_nothing(void **state)
{
    static const struct {
        const char *text;
        gmine_status status;
        const char *message;
    } cases[] = {
        {"threads: 2\ndevise: cpu\n", GMINE_ERROR_ARGUMENT,
         "line 2: unknown setting 'devise'; did you mean 'device'?"},
        {"threads: 2\nmemroy:\n  mode: gpu\n", GMINE_ERROR_ARGUMENT, "did you mean 'memory.mode'?"},
        {"other: {}\n", GMINE_ERROR_ARGUMENT, "line 1: unknown setting 'other'"},
        {"memory:\nmode: gpu\n", GMINE_ERROR_ARGUMENT,
         "line 2: unknown setting 'mode'; did you mean 'memory.mode'?"},
        {"memory:\n\n  mode: unifed\n", GMINE_ERROR_ARGUMENT, "line 3: memory.mode: 'unifed' is not"},
        {"threads: 2\nThreads: 2\n", GMINE_ERROR_ARGUMENT,
         "line 2: Threads is repeated; it is also on line 1"},
        {"memory.mode: gpu\nmemory:\n  mode: gpu\n", GMINE_ERROR_ARGUMENT, "line 3: memory.mode is repeated"},
        {"memory:\n  mode: gpu\nmemory:\n  batch: 1\n", GMINE_ERROR_ARGUMENT, "line 3: memory is repeated"},
        {"memory: gpu\n", GMINE_ERROR_ARGUMENT, "memory is a section"},
        {"device:\n  cuda: 0\n", GMINE_ERROR_ARGUMENT, "device takes one value"},
        {"device:\n", GMINE_ERROR_ARGUMENT, "line 1: device: '' is not"},
        {"device: [cpu]\n", GMINE_ERROR_INPUT, "line 1: no setting takes a list"},
        {"device=cpu\n", GMINE_ERROR_INPUT, "expected `key: value`"},
        {"{a: b}: c\n", GMINE_ERROR_INPUT, "a key must be a short word"},
        {"device: \"cpu\\0x\"\n", GMINE_ERROR_INPUT, "NUL"},
        {"memory:\n\tmode: gpu\n", GMINE_ERROR_INPUT, "not tabs"},
        {"threads: 2\n# caf\xe9\n\n\n", GMINE_ERROR_INPUT, "line 2: this is not YAML"},
        {"threads: &n 2\nmemory.batch: *n\n", GMINE_ERROR_INPUT, "line 2: YAML aliases"},
        {"threads: 2\n---\nthreads: 3\n", GMINE_ERROR_INPUT, "line 3: a second YAML document"},
        {"threads: 2\n---\n\"open\n", GMINE_ERROR_INPUT, "this is not YAML"},
        {"{a: {a: {a: {a: {a: {a: {a: {a: 1}}}}}}}}", GMINE_ERROR_ARGUMENT, "unknown setting"},
        {"{a: {a: {a: {a: {a: {a: {a: {a: {a: 1}}}}}}}}}", GMINE_ERROR_INPUT, "8 levels"},
    };
    gmine_context *context = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        assert_fails(context, load_text(context, cases[i].text), cases[i].status, cases[i].message);
        assert_true(context->settings.threads == 0 && context->settings.mode == MEMORY_AUTO);
    }
}

static void limits_hold_at_their_edges(void **state)
{
    static char text[MEBIBYTE + 1];
    memset(text, '#', sizeof text);
    assert_int_equal(load_bytes(*state, text, MEBIBYTE), GMINE_OK);
    assert_fails(*state, load_bytes(*state, text, MEBIBYTE + 1), GMINE_ERROR_INPUT, "1 MiB");
    memset(text, '[', sizeof text);
    assert_fails(*state, load_bytes(*state, text, MEBIBYTE), GMINE_ERROR_INPUT, "8 levels");
    assert_fails(*state, gmine_context_load_config(*state, "/dev/zero"), GMINE_ERROR_INPUT, "1 MiB");
}

static void failures_of_the_system_are_named(void **state)
{
    gmine_context *context = *state;
    assert_fails(context, gmine_context_load_config(context, "absent.yaml"), GMINE_ERROR_INPUT,
                 "No such file");
    assert_fails(context, gmine_context_load_config(context, "."), GMINE_ERROR_INPUT, "directory");
    context->failing_allocation = 1;
    assert_fails(context, load_text(context, "threads: 2"), GMINE_ERROR_MEMORY, "out of memory");
    FILE *full = full_disk();
    assert_fails(context, gmine_context_write_config(context, full), GMINE_ERROR_OUTPUT, "No space");
    (void)fclose(full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_key_reaches_its_field),
        CONTEXT_TEST(written_settings_read_back),
        CONTEXT_TEST(wrong_settings_name_the_nearest_choice),
        CONTEXT_TEST(files_as_people_save_them_agree),
        CONTEXT_TEST(wrong_files_give_line_and_cause_and_change_nothing),
        CONTEXT_TEST(limits_hold_at_their_edges),
        CONTEXT_TEST(failures_of_the_system_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
