// A function whose name takes over 20 KB.
#include <utility>

#include "subject.h"

template <int Number> struct a_type_with_a_name_that_is_as_long_as_some_that_libraries_have {
};

template <class... Types> KEEP void takes()
{
    FENCE();
}

template <int... Numbers> UNSEEN void expand(std::integer_sequence<int, Numbers...> /*unused*/)
{
    takes<a_type_with_a_name_that_is_as_long_as_some_that_libraries_have<Numbers>...>();
}

extern "C" KEEP void f()
{
    FENCE();
}

int main()
{
    expand(std::make_integer_sequence<int, 320>());
    f();
    return 0;
}
