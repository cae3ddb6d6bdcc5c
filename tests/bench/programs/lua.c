/* A compiler, an interpreter and a garbage collector, in many files that call each other. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

static const char script[] =
    "local seed = 1\n"
    "local function random(n) seed = seed * 16807 % 2147483647 return seed % n end\n"
    "local function formula(depth)\n"
    "    if depth == 0 then return random(2) == 0 and 'x' or tostring(random(90)) end\n"
    "    return '(' .. formula(depth - 1) .. ({'+', '-', '*'})[random(3) + 1]\n"
    "        .. formula(depth - 1) .. ')'\n"
    "end\n"
    "local sum, texts = 0, {}\n"
    "for i = 1, 400 do\n"
    "    texts[i] = 'local x = ... return ' .. formula(5) .. ' % 1000'\n"
    "    sum = sum + load(texts[i])(i % 3)\n"
    "end\n"
    "local seen = {}\n"
    "for number in table.concat(texts):gmatch('%d+') do\n"
    "    seen[number] = (seen[number] or 0) + 1\n"
    "end\n"
    "local Point = {}\n"
    "Point.__index = Point\n"
    "function Point.new(x, y) return setmetatable({x = x, y = y}, Point) end\n"
    "function Point:norm() return self.x * self.x + self.y * self.y end\n"
    "local points = {}\n"
    "for i = 1, 15000 do points[i] = Point.new(random(1000), random(1000)) end\n"
    "table.sort(points, function(a, b) return a:norm() < b:norm() end)\n"
    "local numbers = coroutine.wrap(function() for i = 1, 50000 do coroutine.yield(i) end end)\n"
    "for i in numbers do sum = sum + select(2, pcall(math.fmod, i, 7)) end\n"
    "return ('%d %d %d'):format(sum, seen['42'], points[5000]:norm())\n";

int main(void)
{
    lua_State *const state = luaL_newstate();
    if (state == NULL)
        return 1;
    luaL_openlibs(state);
    const int failed = luaL_dostring(state, script);
    puts(lua_tostring(state, -1));
    lua_close(state);
    return failed;
}
