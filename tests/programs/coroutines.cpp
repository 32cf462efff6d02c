// Two C++20 coroutines that take turns, and call functions of their own.
#include <coroutine>

#include "subject.h"

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        static std::suspend_always initial_suspend()
        {
            return {};
        }
        static std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        static void return_void()
        {
        }
        static void unhandled_exception()
        {
        }
    };
    std::coroutine_handle<promise_type> handle;
};

extern "C" KEEP void produced()
{
    FENCE();
}

extern "C" KEEP void consumed()
{
    FENCE();
}

KEEP Task producer()
{
    for (int i = 0; i < 500; i++) {
        produced();
        co_await std::suspend_always{};
    }
}

KEEP Task consumer()
{
    for (int i = 0; i < 300; i++) {
        consumed();
        co_await std::suspend_always{};
    }
}

int main()
{
    Task tasks[] = {producer(), consumer()};
    while (!tasks[0].handle.done())
        for (Task &task : tasks)
            if (!task.handle.done())
                task.handle.resume();
    for (Task &task : tasks)
        task.handle.destroy();
    return 0;
}
