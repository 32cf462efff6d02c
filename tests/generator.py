"""Writes a random C++ program that counts its own calls and arcs.

usage: generator.py SEED > program.cpp
"""

import random
import sys
from pathlib import Path

FRAME_SIZES = [0, 0, 0, 0, 24, 200, 3000, 20000]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = self.random.randint(4, 24)
        statements = [
            *(self.call, self.call, self.call, self.call_by_pointer, self.call_back, self.loop),
            *(self.catch, self.throw, self.land, self.jump, self.signal, self.guard),
            *(self.stretch, self.thread, self.tail_call),
        ]
        # Each program stresses its own few things.
        self.statements = [self.call, *self.random.sample(statements, self.random.randint(4, 15))]

    def callee(self):
        return self.random.randrange(self.count)

    def call(self, depth, way="way"):
        return f"if (has_fuel()) {{ f{self.callee()}(SELF, {way}); FENCE(); }}"

    def tail_call(self, depth):
        # Only a function with nothing on its stack can jump.
        return f"if (TAIL_CALLS && chance(2) && has_fuel()) return f{self.callee()}(SELF, way);"

    def call_by_pointer(self, depth):
        return "if (has_fuel()) { functions[roll(FUNCTIONS)](SELF, way); FENCE(); }"

    def call_back(self, depth):
        return f"if (has_fuel()) {{ call_back(f{self.callee()}, SELF, way); FENCE(); }}"

    def loop(self, depth):
        return f"for (volatile int i = roll(6); i > 0; i = i - 1) {{ {self.block(depth)} }}"

    def catch(self, depth):
        return (
            f"try {{ Way inner = {{way->landing, true}}; const Way *way = &inner; "
            f"{self.call(depth)} {self.call(depth)} }} "
            f"catch (int) {{ {self.call(depth, '&closed')} }}"
        )

    def throw(self, depth):
        return f"if (way->may_throw && chance({self.random.choice([2, 5, 20])})) throw 1;"

    def land(self, depth):
        return (
            "{ sigjmp_buf landing; Way inner = {&landing, way->may_throw}; "
            f"if (sigsetjmp(landing, 1) == 0) {{ {self.call(depth, '&inner')} "
            f"{self.call(depth, '&inner')} }} }}"
        )

    def jump(self, depth):
        odds = self.random.choice([2, 5, 20])
        return f"if (way->landing && chance({odds})) siglongjmp(*way->landing, 1);"

    def signal(self, depth):
        return (
            f"if (chance(8) && has_fuel()) {{ interrupt(f{self.callee()}, SELF, way); FENCE(); }}"
        )

    def guard(self, depth):
        return f"{{ Guard guard = {{f{self.callee()}, SELF}}; {self.call(depth)} }}"

    def stretch(self, depth):
        return f"USE(alloca(roll({self.random.choice([40, 2000])}) + 1));"

    def thread(self, depth):
        return f"if (chance(200) && has_fuel()) run_thread(f{self.callee()});"

    def block(self, depth):
        choices = self.statements if depth < 2 else [self.call]
        count = self.random.randint(1, 3 if depth else 5)
        return " ".join(self.random.choice(choices)(depth + 1) for _ in range(count))

    def function(self, number):
        size = self.random.choice(FRAME_SIZES)
        room = f"char room[{size}]; USE(room);" if size else ""
        body = "" if self.random.random() < 0.2 else self.block(0)
        return (
            f"KEEP void f{number}(int caller, const Way *way)\n{{\n"
            f"    enum {{ SELF = {number} }};\n"
            f"    count(caller, SELF); {room}\n    {body}\n    FENCE();\n}}\n"
        )

    def program(self):
        names = [f"f{number}" for number in range(self.count)]
        return "\n".join(
            [
                f"#define FUNCTIONS {self.count}",
                f'#include "{Path(__file__).resolve().parent}/programs/generated.h"',
                'extern "C" {',
                f"Function {', '.join(names)};",
                *map(self.function, range(self.count)),
                "}",
                f"Function *const functions[] = {{{', '.join(names)}}};\n",
            ]
        )


if __name__ == "__main__":
    print(Writer(int(sys.argv[1])).program())
