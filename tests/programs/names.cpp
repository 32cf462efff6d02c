// Overloads, templates, virtual destructors, and a standard algorithm that calls back.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "subject.h"

namespace shapes
{
KEEP void scale(int steps)
{
    spin(steps);
}

KEEP void scale(double steps)
{
    spin(static_cast<long>(steps));
}

template <typename T> KEEP size_t measure(const T &container)
{
    return container.size();
}

struct Shape {
    KEEP virtual ~Shape()
    {
        FENCE();
    }
};

KEEP bool before(const int &a, const int &b)
{
    spin(20);
    return a < b;
}

KEEP void orders(std::vector<int> &numbers)
{
    std::sort(numbers.begin(), numbers.end(), before);
    FENCE();
}
} // namespace shapes

static inline int inlined(int x)
{
    return x * 7919 % 10007;
}

int main(int argc, char **)
{
    shapes::scale(argc);
    shapes::scale(2.0 * argc);
    shapes::scale(3.0 * argc);
    shapes::Shape *volatile shape = new shapes::Shape;
    delete shape;
    std::vector<int> numbers(20000);
    for (int i = 0; i < 20000; i++)
        numbers[static_cast<size_t>(i)] = inlined(i);
    shapes::orders(numbers);
    std::map<std::string, std::vector<std::string>> table;
    return static_cast<int>(shapes::measure(table) + shapes::measure(std::string()));
}
