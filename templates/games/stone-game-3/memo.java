class Solution {
  int[] p;
  Long[] memo; // @memo

  long solve(int[] piles) {
    p = piles;
    memo = new Long[p.length]; // @memo
    return dp(0);
  }

  long dp(int i) { // @visit
    if (i == p.length) return 0; // @base
    if (memo[i] != null) return memo[i]; // @hit
    long best = Long.MIN_VALUE, gain = 0;
    for (int x = 1; x <= 3 && i + x <= p.length; x++) {
      gain += p[i + x - 1];
      long lead = gain - dp(i + x); // @try
      if (lead > best) // @weigh
        best = lead; // @best
    }
    memo[i] = best; // @store
    return best; // @return
  }
}
