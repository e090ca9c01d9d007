class Solution {
  long solve(int[] p) {
    int n = p.length;
    long[] dp = new long[n + 1];
    for (int i = n; i >= 0; i--) { // @visit
      if (i == n) {
        dp[i] = 0; // @base
        continue;
      }
      long best = Long.MIN_VALUE, gain = 0;
      for (int x = 1; x <= 3 && i + x <= n; x++) {
        gain += p[i + x - 1]; // @try
        long lead = gain - dp[i + x]; // @hit
        if (lead > best) // @weigh
          best = lead; // @best
      }
      dp[i] = best; // @store
    }
    return dp[0];
  }
}
