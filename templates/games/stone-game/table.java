class Solution {
  long solve(int[] p) {
    int n = p.length;
    long[][] dp = new long[n][n];
    for (int span = 0; span < n; span++) {
      for (int i = 0; i + span < n; i++) {
        int j = i + span; // @visit
        if (i == j) {
          dp[i][j] = p[i]; // @base
          continue;
        }
        long left = p[i] - dp[i + 1][j]; // @move0
        long right = p[j] - dp[i][j - 1]; // @move1
        dp[i][j] = Math.max(left, right); // @store
      }
    }
    return dp[0][n - 1];
  }
}
