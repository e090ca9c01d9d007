// Stone Game by the textbook interval table. Reads piles, prints the first player's lead.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> p;
    int pile;
    while (std::scanf("%d", &pile) == 1) p.push_back(pile);
    int n = p.size();
    std::vector<std::vector<int>> dp(n, std::vector<int>(n));
    for (int i = 0; i < n; i++) dp[i][i] = p[i];
    for (int span = 1; span < n; span++)
        for (int i = 0, j = span; j < n; i++, j++)
            dp[i][j] = std::max(p[i] - dp[i + 1][j], p[j] - dp[i][j - 1]);
    std::printf("%d\n", dp[0][n - 1]);
}
