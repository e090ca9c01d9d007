// Small Python programs. A snippet is a function body whose last line is its result, or a whole model with `@cache`.

const splitLines = (text) => text.trim().split("\n");
const splitParagraphs = (text) => text.trim().split("\n\n");

export const EDGE_VALUES = splitLines(`
0
1
-1
2
-7
64
2**53 + 1
9223372036854775807
-9223372036854775807 - 1
True
False
None
0.0
2.5
-0.5
inf
-inf
""
"a"
" -12 "
"a,b,,é"
[]
[3, 1, 2, 1]
[[1, 2], [0]]
["b", "ab"]
(1, 2)
range(5, 0, -2)
{1, 2}
frozenset([2, 3])
{1: 2, "a": 3}
deque([1, 2])
Counter("aab")
defaultdict(list)
`);

const createCalls = (names, argumentList) => names.split(" ").map((name) => `${name}(${argumentList})`);

/** Expressions over the variables `a`, `b` and `c`, which take edge values. */
export const OPERATIONS = [
  ..."+ - * / // % ** << >> & | ^ == != < <= > >= in and or".split(" ").map((operator) => `a ${operator} b`),
  ..."+ - * // % | & ^".split(" ").map((operator) => `c = a\nc ${operator}= b\nc`),
  ...["-a", "+a", "~a", "not a", "a is None", "a is not True", "a < b <= c", "a not in b", 'f"{a}"'],
  ...[
    "a[b]",
    "a[b:]",
    "a[:b]",
    "a[::b]",
    "a[b:c]",
    "a[b] = c\n0",
    "a[b:] = c\n0",
    "del a[b]\n0",
    "b, c = a\nb",
  ],
  ...createCalls(
    "abs all any bin bool chr dict float frozenset int len list max min ord round set sorted",
    "a",
  ),
  ...createCalls(
    "str sum tuple range ceil factorial floor isinf isqrt log log2 log10 prod sqrt Counter deque",
    "a",
  ),
  ...createCalls("heapify heappop max min", "a"),
  ...createCalls("max min", "*a"),
  ...createCalls(
    "divmod int max min pow round sum range comb gcd lcm log perm add and_ mul or_ sub xor",
    "a, b",
  ),
  ...createCalls("bisect_left bisect_right insort heappush heappushpop heapreplace", "a, b"),
  ...createCalls("pow range bisect_left", "a, b, c"),
  ...createCalls("enumerate reversed pairwise accumulate permutations", "a").map((call) => `list(${call})`),
  ...createCalls("zip enumerate chain product combinations permutations", "a, b").map(
    (call) => `list(${call})`,
  ),
  ...["list(zip(*a))", "list(a.keys())", "list(a.values())", "list(a.items())", "sorted(a, reverse=b)"],
  ...createCalls(
    "pop popleft reverse clear copy sort split strip lower upper isdigit isalpha bit_count bit_length",
    "",
  ).map((call) => `a.${call}`),
  ...createCalls(
    "append appendleft extend pop remove count index get add discard update join split find",
    "b",
  ).map((call) => `a.${call}`),
  ...createCalls("startswith endswith zfill", "b").map((call) => `a.${call}`),
  ...createCalls("insert pop get setdefault replace startswith", "b, c").map((call) => `a.${call}`),
];

/** Each has CPython's value. Together they use every supported function, method and operator. */
export const ACCEPTED_SNIPPETS = [
  ...splitLines(String.raw`
[7 // 2, -7 // 2, 7 // -2, -7 % 2, 7 % -2, 7 / 2, 2**-1, 0**0, (-1) ** 63, 2**62, -1 << 63, -5 >> 70]
[7.5 // 2, -7.5 // 2, -7.5 % 2, 4.0 % -2, 0.0 // -1, 1 // 0.1, 5 // inf, -5 % 0.3, 2**0.5, 1e9 + 7]
[True + True, True & False, True | 0, True ^ True, ~True, -True, +True, True * 2.5, abs(True), True << 1]
[1 < 2 < 2, 1 == 1.0 == True, 2**53 + 1 > 2.0**53, "a" < "ab" < "b", (1, 2) < (1, 2, 0), [1] == (1,), None is None]
[0 or "" or [], 1 and 2 and 3, None or 0, not [], not "a", 5 if () else 6, 1 is True, 0 is not False]
[min(1, True), max(True, 1), min(1.0, 1), max([], default=None), min("b", "ab", key=len), max(3, 1, *[7, 2])]
[int(-2.9), int(" -12 "), int("101", 2), int("7"), float("-inf") < 0, float("1e3"), float(2), bool(0.0), bool("0")]
[round(0.5), round(1.5), round(-2.5), round(2.675, 2), round(0.125, 2), round(2.5, 0), round(7, 1), floor(-0.5), ceil(-0.5)]
[divmod(-7, 2), divmod(7.5, -2), pow(2, 10), pow(-2, 5, 7), pow(10**18, 10**18, 10**9 + 7), pow(3, 0, 1)]
[comb(5, 2), comb(2, 5), comb(62, 31), perm(5, 2), factorial(0), factorial(20), gcd(-4, 6), gcd(), lcm(4, 6, 0), isqrt(99)]
[sqrt(2), log(10), log(8, 2), log2(1024), log10(1000), isinf(-inf), prod([2, 3], start=2), math.inf > sys.maxsize]
[add(1, 2), sub(1, 2), mul(2, "a"), and_(6, 3), or_(6, 3), xor(6, 3), reduce(xor, [1, 2, 4]), reduce(max, [], 3)]
[bin(-5), bin(0), chr(233), ord("é"), (-5).bit_count(), (0).bit_length(), str(-3), str(None), str(), f"{1}{'a'}{True}"]
[ascii_lowercase[-1], ascii_uppercase[1], digits[::3], len("naïve"), "naïve"[2], "ab" * -1, "" in "a", "bc" in "abc"]
["a,b,,".split(","), " a  b ".split(), "-".join("abc"), "aaa".count("aa"), "ab".count(""), "éb".find("b"), "a".find("b")]
["abc".index("c"), "ab".startswith("b", -1), "a".startswith("", 2), "ab".endswith(""), "aa".replace("", "-"), "-5".zfill(4)]
[" a\n".strip(), "aB".lower(), "aB".upper(), "".isdigit(), "12".isdigit(), "a1".isalpha()]
[[1, 2, 3][-3], [1, 2, 3][True], [1, 2, 3][-9:9], [1, 2, 3][::-2], [1, 2, 3][2:0:-1], (1, 2)[5:], "abc"[-1:-9:-1], range(9)[2::3]]
[list(range(0)), list(range(5, -1, -2)), len(range(1, 10, 4)), 3 in range(3), list(reversed(range(3))), tuple("ab")]
[list(enumerate("ab", 1)), list(enumerate("a", start=-1)), list(zip("abc", [1, 2])), list(zip(*[[1, 2], [3, 4, 5]]))]
[list(map(abs, [-1])), list(map(min, [1, 5], [2, 3])), list(filter(None, [0, 2])), list(filter(lambda x: x < 1, [0, 2]))]
[list(accumulate([1, 2, 3])), list(accumulate([], initial=0)), list(accumulate([1, 3, 2], max)), list(accumulate([1, 2], None))]
[list(pairwise([1])), list(pairwise("abc")), list(chain([], "a", (x for x in [1]))), list(chain())]
[list(product("ab", repeat=2)), list(product([1], [])), list(combinations(range(4), 2)), list(permutations([1, 2, 3]))]
[list(product(*[[1], "ab"])), list(product(reversed("ab"), *[], [0])), list(product()), sum(abs(x) for x in {1, -2})]
[sum([]), sum([0.1] * 3), sum([[1], [2]], []), sum({1, 2}), any([]), all([]), any([0, ""]), next((x for x in []), 4)]
[sorted([(1, "b"), (1, "a"), (0, "c")]), sorted([1, True, 1.0, 0]), sorted([1, True, 2], reverse=True), sorted({3, 1})]
[sorted("bAa", key=ord), sorted([(1, None), (1, None)]), sorted(range(40), key=lambda x: x * 7 % 5, reverse=True)]
[{1, 2} | {3}, {1, 2} & {2}, {1, 2} - {2}, {1, 2} ^ {2, 3}, {1, True, 1.0}, frozenset([1]) == {1}, set()]
[dict([(1, 2), (True, 3)]), {"a": 1} == {"a": 1.0}, {1: 2}.get(3), list({"b": 1, "a": 2, "b": 3}.items()), 2 in {1: 2}.values()]
[Counter("aba")["z"], list(Counter("bab").keys()), sorted(Counter([1, 1]).values()), {k: k * k for k in range(2)}]
[bisect_left([1, 2, 2], 2), bisect_right([1, 2, 2], 2), bisect.bisect([3, 1, 2], 2), bisect_left([1, 2, 3], 0, 1, 2)]
[bisect_left([(1, 5), (2, 6)], 6, key=lambda x: x[1]), bisect_right([1, 2, 3], 9, hi=2), bisect_left([1, 2], 0, hi=2, lo=1)]
[[x, y] for x in range(3) if x for y in range(x) if x + y != 2]
`),
  ...splitParagraphs(`
items = [3, 1]
items.append(4); items.insert(-9, 0); items.insert(9, 5); items.extend("a"); items.remove(1); items.reverse()
[items.pop(), items.pop(0), items.index(4), items.count(3), items.copy(), items.clear(), items]

queue = deque([1])
queue.appendleft(0); queue.append(2); queue.extend([3]); del queue[1]
[queue.popleft(), queue.pop(), queue[0], [item for item in queue]]

seen = {1}
seen.add(2); seen.discard(9); seen.update([3, 4]); seen.remove(1)
alias = seen
seen -= {4}
alias

table = {"a": 1, "b": 2}
del table["a"]
table["a"] = table.setdefault("c", 3) + table.pop("z", 0)
for key in table:
    table[key] += 1
list(table.items())

groups, counts, costs = defaultdict(list), defaultdict(int), defaultdict(lambda: -1)
groups[1].append(2); counts["a"] += 1
[groups[2], groups, counts, costs[0], len(costs)]

heap = [5, 3, 8, 1, 9, 2, 2, 7]
heapify(heap)
snapshot = heap[:]
heappush(heap, 0); insort(snapshot, 4)
[snapshot, heappop(heap), heappushpop(heap, 6), heappushpop(heap, -1), heapreplace(heap, 10), heap]

rows = [[0] * 2] * 2
rows[0][1] = 5
alias = copy = rows[0]
alias += [1]
copy = copy + [2]
alias *= 2
rows[1][1:3] = "abc"
[rows, copy]

index, items = 0, [0, 0, 0]
index, items[index] = 2, 7
items[0], items[1] = items[1], items[0]
(a, b), c = "xy", index
[items, a, b, c]

x = 1
[x, (x := x + 1), x + (x := 10), x]

total = 1
def increment():
    nonlocal total
    total += 10
    return 1
total += increment()
[total, total + increment(), total]

x = 5
squares = [x * x for x in range(x)]
[x, squares, [x for x in map(lambda y: y + x, [1, 2])], [x for x in filter(lambda y: y < x, [4, 9])]]

x = 2
max((x for x in [1, 2, 3]), key=lambda y: -abs(y - x))

def collect(item, items=[]):
    items.append(item)
    return len(items)
[collect(1), collect(2), collect(3, []), collect(*[4, [0]]), collect(items=[], item=1)]

def descend(depth):
    def get_depth(value=depth):
        return value
    return (descend(depth - 1) if depth else []) + [get_depth()]
descend(3)

get_limit = lambda: limit
limit = 1
first = get_limit()
limit = 2
[first, get_limit()]

items = [1, 2, 3]
for item in items:
    if item < 3:
        items.append(item + 5)
    if item == 2:
        items.remove(1)
items

log = []
for i in range(3):
    i += 10
    while True:
        break
    else:
        log.append("while")
    if i == 11:
        continue
    log.append(i)
else:
    log.append("for")
[log, i]

unique = []
unique.extend(x for x in [1, 2, 1] if x not in unique)
seen = {0}
seen.update(x for x in [1, 2] if x - 1 in seen)
[unique, seen]

items = [2, 2, 1]
items.sort(key=lambda item: len(items) * item)
items

log = []
def note(x):
    log.append(x)
    return x
pairs = list(zip((note(x) for x in range(5)), (note(-x) for x in range(2))))
found = 1 in (note(x) for x in range(9)), any(map(note, accumulate(note(x) for x in range(9))))
[pairs, found, log]

items, totals = [1, 2, 3], []
for total in accumulate(items):
    items[-1] += 1
    totals.append(total)
for item in (x * 2 for x in chain(items, totals)):
    totals = [item]
[items, totals]

stack = [[1], [2, 3]]
[sum(stack.pop(), len(stack)), max(stack.pop()[1:], default=len(stack))]

print(*[1, 2], sep=""); sys.setrecursionlimit(5000)
0

LIMIT = 3
if __name__ == "__main__":
    LIMIT = 4
@cache
def dp(n):
    return n + LIMIT
def solve():
    return dp(1)
assert solve() == 4
print(solve())

def count_paths(n):
    @cache
    def dp(i):
        return 1 if i < 2 else dp(i - 1) + dp(i - 2)
    return dp(n)
class Solution:
    def count_twice(self, n):
        return 2 * count_paths(n)
    def solve(self, n=5):
        return self.count_twice(n) + 1

call_count = 0
@cache
def dp(n):
    global call_count
    call_count += 1
    return n if n < 2 else dp(n - 1) + dp(n - 2)
def solve():
    return [dp(9), call_count]

class Solution:
    BASE = 2
    STEP = BASE + 1
    def __init__(self):
        self.offset = 1
    def solve(self):
        unread = 7
        @cache
        def dp(n):
            return self.offset if n == 0 else max(self.STEP + dp(n - 1), 0)  # choice: {unread}
        answer = dp(3)
        dp.cache_clear()
        return answer
`),
];

/** CPython raises an exception on each, or has a value that the evaluator does not compute. */
export const REFUSED_SNIPPETS = [
  ...splitLines(`
2**63
inf - inf
[1][1]
{}[0]
max(*[[1, 2]])
max(0, *[])
list(map(None, [1]))
sum(["a"], "")
sum({(2,), (1,)}, ())
sorted([1, "a"])
sorted([1], reverse=2**40)
list(enumerate("ab", sys.maxsize))
ord("\\ud800")
sorted([1], reverse=None)
deque([1]).pop(0)
deque([1]).sort()
heappop([])
bisect_left([1], 1, -1)
list({2, 1})
max([1], key=lambda x: (y := x))
f"{"a"}"
`),
  ...splitParagraphs(`
queue = deque([1])
for item in queue:
    if item < 3:
        queue.append(item + 1)
0

table = {1: 1, 2: 2}
for key in table:
    table[key + 10] = table.pop(key)
table

def add(a, a):
    return a
add(1, 2)

log = []
def note(x):
    log.append(x)
    return x
[sum(note(x) for x in {2, 1}), log]

def reset():
    nonlocal solve
reset()

items = [2, 1]
items.sort(key=lambda item: items.append(0) or item)
items

table = [0]
@cache
def dp(n):
    return n + table[0]
table[0] = dp(1)
def solve():
    return dp(2)

items = [1, 2]
print(items.pop())
@cache
def solve(n=0):
    return len(items)

items = []
def add_item(item):
    items.append(item)
assert add_item(1) is None
@cache
def solve(n=0):
    return len(items)

LIMIT = 1
if __name__ != "__main__":
    LIMIT = 2
@cache
def solve(n=0):
    return LIMIT

LIMIT = 1
class Solution:
    LIMIT, OTHER = 2, 3
    @cache
    def solve(self, n=0):
        return LIMIT

def cache(function):
    return lambda: 0
@cache
def solve(n=1):
    return n

def solve():
    items = [1, 2]
    @cache
    def dp(n):
        return n
    return dp(0) + len(items)  # choice: {items.pop()}
`),
];
