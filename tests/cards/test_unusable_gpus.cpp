// What gmine says and does where a GPU cannot be used, on a mock machine.
#include <string>
#include <vector>

#include "engine/runtime/cuda/device_memory.cuh"
#include "tests/cards/mock_machine.h"
#include "tests/support/expect.h"

namespace
{

// A new context on a machine of its own.
struct user {
    std::unique_ptr<gmine_context, void (*)(gmine_context *)> owner{context_create(), context_free};
    gmine_context *context = owner.get();
    std::vector<std::string> told;

    explicit user(const mock_machine &pretended)
    {
        machine = pretended;
        gmine_context_on_message(
            context,
            [](void *self, gmine_severity /*severity*/, const char *message) {
                static_cast<user *>(self)->told.emplace_back(message);
            },
            this);
    }

    bool gets_gpu_for(double seconds_on_a_core) const
    {
        context_settings settings = context->settings;
        time_estimate time{};
        time.on_one_core = seconds_on_a_core;
        bool started = false;
        expect_ok(context, start_gpu_if_wanted(context, &settings, time, &started));
        return started;
    }

    // Empty if no GPU is listed.
    std::string support(gmine_status (*list)(gmine_context *, gmine_table **)) const
    {
        constexpr size_t supported_column = 5;
        gmine_table *devices = nullptr;
        char scratch[GMINE_SCRATCH_SIZE];
        expect_ok(context, list(context, &devices));
        std::string cell =
            gmine_table_row_count(devices) ? gmine_table_text(devices, 0, supported_column, scratch) : "";
        gmine_table_free(devices);
        return cell;
    }
};

constexpr double long_job = 1e6;

struct obstacle {
    mock_machine machine;
    const char *reason;
};

constexpr int now = CUDART_VERSION;
constexpr obstacle obstacles[] = {
    {{true, 0, cudaErrorInsufficientDriver}, "no NVIDIA driver is installed"},
    {{false, 11040, cudaErrorInsufficientDriver},
     now < 13000 ? "CUDA 11.4, and this gmine needs 12.0, which came with driver 525"
                 : "CUDA 11.4, and this gmine needs 13.0, which came with driver 580"},
    {{false, now, cudaErrorSystemDriverMismatch}, "driver"},
    {{true, now, cudaErrorNoDevice}, "no CUDA-capable device"},
    {{false, now, cudaSuccess, 70}, "Mock has compute capability 7.0, and gmine needs 7.5 or later"},
    {{false, now, cudaSuccess, 86, cudaErrorNoKernelImageForDevice},
     "8.6, and this gmine has code only for "},
    {{false, now, cudaSuccess, 120, cudaErrorNoKernelImageForDevice}, "build it with CUDAARCHS=120"},
    {{false, 12000, cudaSuccess, 110, cudaErrorUnsupportedPtxVersion}, ", not 12.0; update it"},
    {{false, now, cudaSuccess, 90, cudaErrorLaunchFailure}, "CUDA failed while trying a kernel"},
};

void expect_part(const std::string &text, const char *part)
{
    if (text.find(part) == std::string::npos) {
        fail_msg("expected '%s' in '%s'", part, text.c_str());
    }
}

void auto_says_why_once_and_only_for_long_jobs(void ** /*state*/)
{
    for (const obstacle &one : obstacles) {
        user someone(one.machine);
        assert_false(someone.gets_gpu_for(0));
        assert_true(someone.told.empty());
        assert_false(someone.gets_gpu_for(long_job));
        assert_false(someone.gets_gpu_for(long_job));
        assert_int_equal(someone.told.size(), 1);
        expect_part(someone.told[0], "running on the CPU");
        expect_part(someone.told[0], one.reason);

        assert_int_equal(gmine_start_device(someone.context), GMINE_ERROR_DEVICE);
        expect_part(someone.context->error, one.reason);
    }
}

void auto_is_silent_where_there_is_no_gpu_to_miss(void ** /*state*/)
{
    for (mock_machine bare :
         {mock_machine{false, 0, cudaErrorInsufficientDriver}, mock_machine{false, now, cudaErrorNoDevice},
          mock_machine{false, now, cudaErrorStubLibrary}}) {
        user someone(bare);
        assert_false(someone.gets_gpu_for(long_job));
        assert_true(someone.told.empty());
    }
    user hiding({true, now, cudaErrorNoDevice});
    setenv("CUDA_VISIBLE_DEVICES", "", 1); // NOLINT(concurrency-mt-unsafe): no thread runs yet.
    assert_false(hiding.gets_gpu_for(long_job));
    unsetenv("CUDA_VISIBLE_DEVICES"); // NOLINT(concurrency-mt-unsafe): none reads it any more.
    assert_true(hiding.told.empty());
}

void a_card_is_supported_only_once_it_has_run_a_kernel(void ** /*state*/)
{
    for (const obstacle &one : obstacles) {
        user someone(one.machine);
        assert_true(someone.support(gmine_list_devices) == (one.machine.counting ? "" : "no"));
        assert_int_equal(someone.told.size(), 1);
        expect_part(someone.told[0], one.reason);
        assert_int_equal(machine.held, 0);
    }
    user someone({true, now, cudaSuccess, 75});
    assert_true(someone.support(gmine_find_devices) == "untried");
    assert_int_equal(machine.contexts_created, 0);
    assert_true(someone.support(gmine_list_devices) == "yes");
    assert_int_equal(machine.launches, 1);
    assert_int_equal(machine.held, 0);
    assert_true(someone.gets_gpu_for(long_job));
    assert_true(someone.told.empty());
}

void combined_needs_a_host_page_and_auto_does_without(void ** /*state*/)
{
    for (bool is_forbidden : {false, true}) {
        user someone({true, now, cudaSuccess, 90, cudaSuccess, is_forbidden});
        expect_ok(someone.context, gmine_start_device(someone.context));
        cuda_device &device = gmine::started_device(someone.context, 0);
        gmine::device_memory memory(device, 0);
        memory.start_spilling();
        assert_int_equal(memory.mode(), is_forbidden ? MEMORY_ZERO_COPY : MEMORY_COMBINED);
        gmine_status status = gmine::guarded(device, [&] { memory.set_mode(MEMORY_COMBINED, 1, false); });
        assert_int_equal(status, is_forbidden ? GMINE_ERROR_DEVICE : GMINE_OK);
        expect_part(someone.context->error, is_forbidden ? "use zero-copy" : "");
        assert_int_equal(machine.held, 0);
    }
}

} // namespace

int main()
{
    unsetenv("CUDA_VISIBLE_DEVICES"); // NOLINT(concurrency-mt-unsafe): no thread runs yet.
    const CMUnitTest tests[] = {
        cmocka_unit_test(auto_says_why_once_and_only_for_long_jobs),
        cmocka_unit_test(auto_is_silent_where_there_is_no_gpu_to_miss),
        cmocka_unit_test(a_card_is_supported_only_once_it_has_run_a_kernel),
        cmocka_unit_test(combined_needs_a_host_page_and_auto_does_without),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
