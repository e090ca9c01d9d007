class Solution {
  long solve(int[] piles) {
    int n = piles.length, top = Math.max(n, START_M);
    long[][] dp = new long[n][top + 1];
    long suffix = 0;
    for (int i = n - 1; i >= 0; i--) {
      suffix += piles[i];
      for (int m = START_M; m <= top; m++) { // @visit
        if (i + 2 * m >= n) {
          dp[i][m] = suffix; // @base
          continue;
        }
        long best = -1;
        for (int x = 1; x <= 2 * m; x++) { // @try
          long reply = dp[i + x][Math.max(m, x)]; // @hit
          if (suffix - reply > best) // @weigh
            best = suffix - reply; // @best
        }
        dp[i][m] = best; // @store
      }
    }
    return dp[0][START_M];
  }
}
