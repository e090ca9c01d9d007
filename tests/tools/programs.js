// Solutions in the styles that people write, each of which can be given any of the known mistakes.
// In a style, `«right¦wrong»` under a mistake's name stands for the two ways to write one place.

/** The text with one mistake put in, or with none; `null` if the style has no place for that mistake. */
export function written(style, mistake) {
  if (mistake && !style.includes(`«${mistake}:`)) return null;
  const place = /«(\w+):([^«»¦]*)¦([^«»¦]*)»/g;
  let text = style.trimStart();
  while (text.includes("«"))
    text = text.replace(place, (_, name, right, wrong) => (name === mistake ? wrong : right));
  return text;
}

/** Those whose names begin with `unknown` are slips that the checker has no name for. */
export const mistakesOf = (style) => [...new Set([...style.matchAll(/«(\w+):/g)].map(([, name]) => name))];

const STONE_GAME_2 = {
  "the mover's total, cached": `
class Solution:
    def stoneGameII(self, piles: List[int]) -> int:
        left = list(accumulate(piles[::-1]))[::-1]
        @cache
        def f(a, b):
            if a + 2 * b >= len(piles):
                return left[a]
            moves = range(1, 2 * b + «range_short:«range_long:1¦2»¦0»)
            return max(«other_scoring:left[a]¦sum(piles[a:a + x])» - f(a + x, «m_shrinks:max(b, x)¦x») for x in «greedy:moves¦moves[-1:]»)
        left.append(0)
        return f(0, 1)`,
  "a turn flag, keywords and a dict": `
class Solution(object):
    def stoneGameII(self, piles):
        self.memo = {}
        return self.go(piles, 0)

    def go(self, piles, at, mine=True, m=1):
        if at >= len(piles):
            return 0
        key = (at, «argument_not_in_key:m¦0», «turn_not_in_key:mine¦0»)
        if key not in self.memo:
            options = []
            for x in range(1, min(len(piles) - at, 2 * m + «range_short:«range_long:0¦1»¦-1») + 1):
                taken = sum(piles[at:at + x]) if mine else «other_scoring:0¦-sum(piles[at:at + x])»
                options.append(taken + self.go(piles, at + x, m=«m_shrinks:max(m, x)¦x», mine=not mine))
            options = «greedy:options¦options[-1:]»
            self.memo[key] = max(options) if mine else min(options)
        return self.memo[key]`,
  "the lead, with the reach for M and a count of piles left": `
def stone_game_ii(p):
    seen = {}
    def lead(reach, rest):
        if rest == 0:
            return 0
        if (rest, «argument_not_in_key:reach¦0») in seen:
            return seen[rest, «argument_not_in_key:reach¦0»]
        best = «zero_best:-inf¦0»
        for x in range(1, min(rest, reach + «range_short:«range_long:0¦1»¦-1») + 1):
            start = len(p) - rest
            best = max(best, sum(p[start:start + x]) - lead(«m_shrinks:max(reach, 2 * x)¦2 * x», rest - x))
        seen[rest, «argument_not_in_key:reach¦0»] = best
        return best
    return «other_scoring:(sum(p) + lead(2, len(p))) // 2¦lead(2, len(p))»`,
  "a pair, on slices, as a bare method": `
    def stoneGameII(self, piles):
        @lru_cache(maxsize=None)
        def split(row, m):
            if not row:
                return 0, 0
            results = []
            for x in range(1, min(len(row), 2 * m + «range_short:«range_long:0¦1»¦-1») + 1):
                theirs, mine = split(row[x:], «m_shrinks:max(m, x)¦x»)
                results.append((mine + sum(row[:x]), theirs))
            print(row, results[0])
            return «greedy:max(results)¦results[-1]»
        return split(tuple(piles), 1)[0]`.replace("\n", "\n# pasted\n"),
  "one function for each player": `
class Solution:
    def stoneGameII(self, piles):
        n = len(piles)
        @cache
        def alice(i, m):
            return max((sum(piles[i:i + x]) + bob(i + x, «m_shrinks:max(m, x)¦x») for x in range(1, min(2 * m + «range_short:0¦-1», n - i) + 1)), default=0)
        @cache
        def bob(i, m):
            return min((alice(i + x, «m_shrinks:max(m, x)¦x») for x in range(1, min(2 * m + «range_short:0¦-1», n - i) + 1)), default=0)
        return alice(0, 1)`,
  "both totals, with the scores carried along": `
def stoneGameII(piles):
    @cache
    def rest(i, m):
        return max((sum(piles[i:]) - rest(i + x, max(m, x)) for x in range(1, min(2 * m, len(piles) - i) + 1)), default=0)
    def end(one, two, i, m, turn):
        if i == len(piles):
            return one, two
        results = []
        for x in range(1, min(2 * m, len(piles) - i) + 1):
            taken = sum(piles[i:i + x])
            results.append(end(one + taken * (1 - turn), two + taken * turn, i + x, max(m, x), 1 - turn))
        return max(results, key=lambda pair: pair[«unknown:turn¦0»])
    return end(0, 0, 0, 1, 0)[0] if len(piles) < 16 else rest(0, 1)`,
  "a table": `
class Solution:
    def stoneGameII(self, piles):
        n = len(piles)
        suffix = [0] * (n + 1)
        for i in range(n - 1, -1, -1):
            suffix[i] = suffix[i + 1] + piles[i]
        t = [[0] * (n + 1) for _ in range(n + 1)]
        for i in «wrong_order:reversed(range(n))¦range(n)»:
            for m in range(1, n + 1):
                for x in range(1, min(2 * m + «range_short:«range_long:0¦1»¦-1», n - i) + 1):
                    if suffix[i] - t[i + x][«m_shrinks:max(m, x)¦x»] > t[i][m]:
                        t[i][m] = suffix[i] - t[i + x][«m_shrinks:max(m, x)¦x»]
        return t[0][1]`,
};

const STONE_GAME = {
  "the lead, cached": `
class Solution:
    def PredictTheWinner(self, nums: List[int]) -> bool:
        @functools.lru_cache(None)
        def d(lo, hi):
            if lo == hi:
                return «unknown_base:nums[lo]¦0»
            options = [nums[lo] «unknown_sign:-¦+» d(lo + 1, hi), nums[hi] «unknown_sign:-¦+» d(lo, hi - 1)]
            return «greedy:«unknown_choice:max¦min»(«zero_best:options¦options + [0]»)¦options[nums[hi] > nums[lo]]»
        return d(0, len(nums) - 1) «tie_loses:>=¦>» 0`,
  "a sign for the turn, and an end past the row": `
class Solution:
    def predictTheWinner(self, nums):
        memo = {}
        def score(turn, i, end):
            if i == end:
                return 0
            key = i, «argument_not_in_key:end¦0», turn
            if key not in memo:
                sign = «other_scoring:turn¦max(turn, 0)»
                a = sign * nums[i] + score(-turn, i + 1, end)
                b = sign * nums[end - 1] + score(-turn, i, end - 1)
                memo[key] = «greedy:(max if turn > 0 else min)(a, b)¦a if nums[i] >= nums[end - 1] else b»
            return memo[key]
        return score(1, 0, len(nums)) «tie_loses:>=¦>» 0`,
  "a total, two moves at a time": `
def predictTheWinner(nums):
    @cache
    def most(i, j):
        if i >= j:
            return «unknown_base:nums[i] if i == j else 0¦0»
        return max(nums[i] + «unknown_choice:min¦max»(most(i + 2, j), most(i + 1, j - 1)), nums[j] + «unknown:min¦max»(most(i + 1, j - 1), most(i, j - 2)))
    return 2 * most(0, len(nums) - 1) «tie_loses:>=¦>» sum(nums)`,
  "both scores carried along": `
class Solution:
    def predictTheWinner(self, nums):
        return self.wins(nums, 0, len(nums) - 1, 0, 0, 0)

    def wins(self, nums, i, j, one, two, turns):
        if i > j:
            return one >= two
        if turns % 2 == 0:
            return self.wins(nums, i + 1, j, one + nums[i], two, turns + 1) or self.wins(nums, i, j - 1, one + nums[j], two, turns + 1)
        return self.wins(nums, i + 1, j, one, two + nums[i], turns + 1) «unknown:and¦or» self.wins(nums, i, j - 1, one, two + nums[j], turns + 1)`,
  "a table in one row": `
class Solution:
    def predictTheWinner(self, nums):
        row = nums[:]
        for i in range(len(nums) - 2, -1, -1):
            for j in range(i + 1, len(nums)):
                row[j] = max(«zero_best:¦0, »nums[i] - row[j], nums[j] - row[j - 1])
        return row[-1] «tie_loses:>=¦>» 0`,
};

const VERDICT = `"Alice" if margin «tie_wins:>¦>=» 0 else "Bob" if margin «tie_loses:<¦<=» 0 else "Tie"`;
const STONE_GAME_3 = {
  "the lead, with a list for a memo": `
class Solution:
    def stoneGameIII(self, v):
        memo = [None] * len(v)
        def f(i):
            if i >= len(v):
                return 0
            if memo[i] is None:
                gains = [(sum(v[i:i + x]), x) for x in range(1, «range_short:«range_long:4¦5»¦3») if i + x <= len(v)]
                best = «zero_best:-math.inf¦0»
                for gain, x in «greedy:gains¦[max(gains, key=itemgetter(0))]»:
                    best = max(best, «other_scoring:gain¦sum(v[i:])» - f(i + x))
                memo[i] = best
            return memo[i]
        margin = f(0)
        return ${VERDICT}`,
  "a turn flag, counted from the last pile taken": `
class Solution:
    def stoneGameIII(self, v):
        known = {}
        def total(last, who):
            key = last, «turn_not_in_key:who¦0»
            if last == len(v) - 1:
                return 0
            if key not in known:
                ends = range(last + 1, min(last + «range_short:«range_long:4¦5»¦3», len(v)))
                if who == "A":
                    known[key] = max([sum(v[last + 1:end + 1]) + total(end, "B") for end in ends])
                else:
                    known[key] = min([«other_scoring:-sum(v[last + 1:end + 1])¦0» + total(end, "A") for end in ends])
            return known[key]
        margin = total(-1, "A")
        return ${VERDICT}`,
  "a table of totals": `
class Solution:
    def stoneGameIII(self, v):
        n = len(v)
        rest = list(accumulate(v[::-1]))[::-1]
        mine = [0] * (n + 4)
        for i in «wrong_order:range(n - 1, -1, -1)¦range(n)»:
            mine[i] = rest[i] - min(mine[i + 1], mine[i + 2], «range_short:mine[i + 3]¦inf»)
        margin = 2 * mine[0] - rest[0]
        return ${VERDICT}`,
};

export const STYLES = {
  "stone-game-2": STONE_GAME_2,
  "stone-game": STONE_GAME,
  "stone-game-3": STONE_GAME_3,
};
