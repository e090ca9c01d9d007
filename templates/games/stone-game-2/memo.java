class Solution {
  int n;
  long[] suffix;
  Long[][] memo; // @memo

  long solve(int[] piles) {
    n = piles.length;
    suffix = new long[n + 1];
    for (int i = n - 1; i >= 0; i--)
      suffix[i] = suffix[i + 1] + piles[i];
    memo = new Long[n][n]; // @memo
    return dp(0, START_M);
  }

  long dp(int i, int m) { // @visit
    if (i + 2 * m >= n) return suffix[i]; // @base
    if (memo[i][m] != null) return memo[i][m]; // @hit
    long best = -1;
    for (int x = 1; x <= 2 * m; x++) {
      long reply = dp(i + x, Math.max(m, x)); // @try
      if (suffix[i] - reply > best) // @weigh
        best = suffix[i] - reply; // @best
    }
    memo[i][m] = best; // @store
    return best; // @return
  }
}
