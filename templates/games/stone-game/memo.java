class Solution {
  int[] p;
  Long[][] memo; // @memo

  long solve(int[] piles) {
    p = piles;
    memo = new Long[p.length][p.length]; // @memo
    return dp(0, p.length - 1);
  }

  long dp(int i, int j) { // @visit
    if (i == j) return p[i]; // @base
    if (memo[i][j] != null) return memo[i][j]; // @hit
    long left = p[i] - dp(i + 1, j); // @move0
    long right = p[j] - dp(i, j - 1); // @move1
    long best = Math.max(left, right);
    memo[i][j] = best; // @store
    return best; // @return
  }
}
