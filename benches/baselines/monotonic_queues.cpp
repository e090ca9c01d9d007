// Stone Game II by the fastest published method: a full table, filled in O(n²) with one monotonic
// queue for each column and one for each row's diagonal. Reads piles, prints the first total.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <vector>

struct Entry {
    int move, value;
};
using Queue = std::deque<Entry>;

static void add(Queue& queue, Entry entry) {
    while (!queue.empty() && queue.back().value >= entry.value) queue.pop_back();
    queue.push_back(entry);
}

template <class Expired> static int least(Queue& queue, Expired expired) {
    while (expired(queue.front().move)) queue.pop_front();
    return queue.front().value;
}

int main() {
    std::vector<int> left;
    int pile;
    while (std::scanf("%d", &pile) == 1) left.push_back(pile);
    int n = left.size();
    left.push_back(0);
    for (int i = n; i--;) left[i] += left[i + 1];

    std::vector<std::vector<int>> dp(n + 1, std::vector<int>(n + 1));
    auto value = [&](int i, int m) { return i + 2 * m < n ? dp[i][m] : left[i]; };
    std::vector<Queue> columns(n + 1);
    for (int i = n; i--;) {
        Queue diagonal;
        for (int m = 1; m <= i / 2 + 1 && i + 2 * m < n; m++) {
            add(columns[m], {i + 1, value(i + 1, m)});
            for (int x : {2 * m - 1, 2 * m}) add(diagonal, {x, value(i + x, x)});
            int keeping = least(columns[m], [&](int to) { return to > i + m; });
            int raising = least(diagonal, [&](int x) { return x <= m; });
            dp[i][m] = left[i] - std::min(keeping, raising);
        }
    }
    std::printf("%d\n", value(0, 1));
}
