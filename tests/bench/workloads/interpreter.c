/* Lua 5.4 on tables, strings, closures, errors and its own compiler. usage: interpreter ROUNDS */
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

static const char program[] =
    "local function tree(d) return d == 0 and {} or {tree(d - 1), tree(d - 1)} end\n"
    "local function size(t) return t[1] and 1 + size(t[1]) + size(t[2]) or 1 end\n"
    "local sum = 0\n"
    "for round = 1, rounds do\n"
    "  local words, seen = {}, {}\n"
    "  for i = 1, 6000 do words[i] = string.format('w%x', i * 7919 % 4093) end\n"
    "  table.sort(words, function (a, b) return a < b end)\n"
    "  local text = table.concat(words, ' '):gsub('[abc]+', string.upper)\n"
    "  for word in text:gmatch('%S+') do seen[word] = (seen[word] or 0) + 1 end\n"
    "  for _, count in pairs(seen) do sum = sum + count end\n"
    "  for i = 1, 500 do sum = sum + load('local a = ' .. i .. ' return a * 2 + #\"x\"')() end\n"
    "  for i = 1, 500 do if not pcall(error, i) then sum = sum + 1 end end\n"
    "  for i = 1, 100000 do sum = sum + math.floor(math.sqrt(i)) % 3 end\n"
    "  sum = sum + size(tree(14))\n"
    "end\n"
    "print(sum)\n";

int main(int argc, char **argv)
{
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_pushinteger(lua, argc > 1 ? strtol(argv[1], NULL, 10) : 1);
    lua_setglobal(lua, "rounds");
    int failed = luaL_dostring(lua, program);
    lua_close(lua);
    return failed;
}
